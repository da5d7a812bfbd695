# Count a single transferable vote election in every ward, passing on surpluses fractionally.
top_choice <- function(ballot, standing) {
  for (name in ballot$prefs) if (name %in% standing) return(name)
  NA_character_
}

count_ward <- function(ward) {
  ballots <- lapply(ward$papers, function(p) list(prefs = p, weight = 1, with = NA))
  standing <- ward$candidates
  quota <- floor(length(ballots) / (ward$seats + 1)) + 1
  elected <- character(0)
  rounds <- list()

  while (length(elected) < ward$seats) {
    tally <- setNames(rep(0, length(standing)), standing)
    for (b in seq_along(ballots)) {
      who <- top_choice(ballots[[b]], standing)
      ballots[[b]]$with <- who
      if (!is.na(who)) tally[who] <- tally[who] + ballots[[b]]$weight
    }
    rounds[[length(rounds) + 1]] <- round(tally, 2)

    if (max(tally) >= quota || length(standing) <= ward$seats - length(elected)) {
      winner <- names(which.max(tally))
      keep <- max(0, (tally[[winner]] - quota) / tally[[winner]])
      ballots <- lapply(ballots, function(b) {
        if (identical(b$with, winner)) modifyList(b, list(weight = b$weight * keep)) else b
      })
      elected <- c(elected, winner)
      standing <- setdiff(standing, winner)
    } else {
      standing <- standing[-which.min(tally)]
    }
  }
  structure(list(elected = elected, quota = quota, rounds = rounds), class = "stv")
}

f <- function(wards) {
  results <- lapply(wards, count_ward)
  list(results = results, seats = table(unlist(lapply(results, function(r) r$elected))))
}

inputs <- function(scale) {
  set.seed(1922)
  parties <- c("Labour", "Green", "Liberal", "Conservative", "Farmers", "Independent", "Left",
               "Residents")
  wards <- lapply(seq_len(14 * scale), function(w) {
    appeal <- rgamma(8, 3)
    list(candidates = parties, seats = sample(3:4, 1),
         papers = lapply(1:1000, function(i) sample(parties, sample(2:8, 1), prob = appeal)))
  })
  names(wards) <- paste("Ward", seq_along(wards))
  list(wards = wards)
}
