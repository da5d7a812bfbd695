# Summary of a GPS track: drop poor fixes, then haversine distances, moving time, climb and best speed.
f <- function(time, lat, lon, elev, hdop) {
  good <- hdop < 4 & !is.na(elev)
  time <- time[good]
  phi <- lat[good] * pi / 180
  lambda <- lon[good] * pi / 180
  n <- length(time)
  a <- sin(diff(phi) / 2)^2 + cos(phi[-n]) * cos(phi[-1]) * sin(diff(lambda) / 2)^2
  d <- 2 * 6371000 * asin(pmin(1, sqrt(a)))
  dt <- diff(time)
  moving <- d / dt > 0.5
  along <- c(0, cumsum(ifelse(moving, d, 0)))
  smooth <- as.numeric(stats::filter(elev[good], rep(1 / 9, 9), sides = 2))
  rise <- diff(smooth)
  list(km = along / 1000,
       moving_hours = sum(dt[moving]) / 3600,
       climb = sum(rise[rise > 0], na.rm = TRUE),
       best_speed = max(diff(along, lag = 60) / diff(time, lag = 60)) * 3.6)
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- max(200, round(1.2e5 * scale))
  heading <- cumsum(rnorm(n, 0, 0.1))
  step <- rgamma(n, 6, 1) * (runif(n) > 0.1)
  elev <- 900 + cumsum(rnorm(n, 0, 0.2)) + rnorm(n)
  elev[runif(n) < 0.01] <- NA
  list(time = cumsum(sample(c(1, 1, 1, 2), n, TRUE)), lat = 46 + cumsum(step * cos(heading)) / 111000,
       lon = 8 + cumsum(step * sin(heading)) / 77000, elev = elev, hdop = rlnorm(n, 0.4, 0.55))
}

independent <- FALSE
