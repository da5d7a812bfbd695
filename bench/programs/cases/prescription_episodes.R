# Builds treatment episodes from pharmacy dispensings, allowing stockpiling and a grace period.
patient_episodes <- function(rx, grace) {
  rx <- rx[order(rx$date), ]
  episodes <- list()
  first <- 1
  supply_end <- rx$date[1] + rx$days[1]
  for (i in seq_len(nrow(rx))) {
    is_last <- i == nrow(rx)
    if (is_last || as.numeric(rx$date[i + 1] - supply_end) > grace) {
      episodes[[length(episodes) + 1]] <- data.frame(
        id = rx$id[1], drug = rx$drug[first], start = rx$date[first], end = supply_end,
        fills = i - first + 1, supplied = sum(rx[first:i, "days"])
      )
      if (!is_last) {
        first <- i + 1
        supply_end <- rx$date[first] + rx$days[first]
      }
    } else {
      supply_end <- max(supply_end, rx$date[i + 1]) + rx$days[i + 1]
    }
  }
  do.call(rbind, episodes)
}

f <- function(dispensings, grace = 30) {
  out <- do.call(rbind, lapply(split(dispensings, dispensings$id), patient_episodes, grace))
  rownames(out) <- NULL
  out$duration <- as.numeric(difftime(out$end, out$start, units = "days"))
  out$adherent <- out$supplied / out$duration >= 0.9
  list(episodes = out, median_days = tapply(out$duration, out$drug, median),
       starts = table(year = format(out$start, "%Y"), drug = out$drug))
}

inputs <- function(scale) {
  set.seed(201)
  n_patients <- ceiling(200 * scale)
  id <- rep(seq_len(n_patients), rpois(n_patients, 12) + 1)
  drug <- factor(sample(c("atorvastatin", "simvastatin", "rosuvastatin"), n_patients, TRUE))
  list(dispensings = data.frame(
    id = id, drug = drug[id], date = as.Date("2018-01-01") + sample(0:1000, length(id), TRUE),
    days = sample(c(28, 56, 84), length(id), TRUE)
  ))
}
