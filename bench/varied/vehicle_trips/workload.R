# A vehicle's speed log cut into trips, with distance, duration, traction energy and hard braking.
f <- function(time, speed, altitude, mass) {
  n <- length(time)
  dt <- diff(time)
  v <- (speed[-1] + speed[-n]) / 2
  accel <- diff(speed) / dt
  distance <- v * dt
  moving <- v > 0.5 & dt < 10
  work <- (mass * accel + 0.011 * mass * 9.81 + 0.4 * v^2) * distance + mass * 9.81 * diff(altitude)
  energy <- ifelse(work > 0, work / 0.88, pmax(0.6 * work, -40000 * dt))
  edges <- diff(c(FALSE, moving, FALSE))
  starts <- which(edges == 1)
  ends <- which(edges == -1)
  odometer <- c(0, cumsum(distance * moving))
  trip_length <- odometer[ends] - odometer[starts]
  duration <- time[ends] - time[starts]
  keep <- duration >= 60
  list(start = starts[keep], km = trip_length[keep] / 1000, duration = duration[keep],
       kwh = sum(energy[moving]) / 3.6e6, hard_brakes = sum(moving & accel < -1.5), idle = mean(!moving))
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- round(600000 * scale)
  wander <- as.numeric(stats::filter(rnorm(n, 0, 0.8), 0.995, method = "recursive"))
  list(time = cumsum(ifelse(runif(n) < 0.001, 600, 1)), speed = pmax(0, 7 + wander),
       altitude = 300 + cumsum(rnorm(n, 0, 0.1)), mass = 1800)
}

independent <- FALSE
