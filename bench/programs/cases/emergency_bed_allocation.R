# Assigns emergency arrivals to the first suitable free bed and summarises waiting times.
f <- function(visits, beds) {
  visits$bed <- NA_character_
  visits$wait <- NA_real_
  visits$left <- FALSE
  for (i in seq_len(nrow(visits))) {
    visit <- visits[i, ]
    suitable <- if (visit$triage == "urgent") beds else beds[beds$zone != "resus", ]
    bed <- suitable[which.min(suitable$free_at), ]
    seen <- max(visit$arrival, bed$free_at)
    wait <- as.numeric(difftime(seen, visit$arrival, units = "mins"))
    if (visit$triage == "minor" && wait > 120) {
      visits$left[i] <- TRUE
      next
    }
    k <- match(bed$name, beds$name)
    beds$free_at[k] <- seen + 60 * visit$minutes
    beds[k, "patients"] <- beds[k, "patients"] + 1L
    visits[i, "wait"] <- wait
    visits$bed[i] <- bed$name
  }
  hour <- as.integer(format(visits$arrival, "%H"))
  shift <- cut(hour, c(0, 8, 16, 24), c("night", "day", "evening"), right = FALSE)
  list(
    mean_wait = tapply(visits$wait, list(shift, visits$triage), mean, na.rm = TRUE),
    left_unseen = table(shift[visits$left]),
    beds = beds
  )
}

inputs <- function(scale) {
  set.seed(202)
  n <- ceiling(1100 * scale)
  opening <- as.POSIXct("2023-01-09 00:00:00", tz = "UTC")
  levels <- c("urgent", "standard", "minor")
  visits <- data.frame(
    arrival = opening + round(cumsum(rexp(n, 1 / 720))),
    triage = factor(sample(levels, n, TRUE, c(0.15, 0.45, 0.4)), levels),
    minutes = round(rgamma(n, 3, 1 / 40))
  )
  beds <- data.frame(name = sprintf("B%02d", 1:11), zone = rep(c("resus", "main"), c(2, 9)),
                     free_at = opening, patients = 0L)
  list(visits = visits, beds = beds)
}
