# Smoothing constants of a multiplicative Holt-Winters forecast, chosen from a list of candidates by one-step error.
f <- function(y, period, candidates) {
  n <- length(y)
  one_step_rmse <- function(alpha, beta, gamma) {
    level <- mean(y[1:period])
    trend <- (mean(y[period + 1:period]) - level) / period
    season <- y[1:period] / level
    error <- numeric(n)
    for (t in (period + 1):n) {
      s <- (t - 1) %% period + 1
      error[t] <- y[t] - (level + trend) * season[s]
      previous <- level
      level <- alpha * y[t] / season[s] + (1 - alpha) * (level + trend)
      trend <- beta * (level - previous) + (1 - beta) * trend
      season[s] <- gamma * y[t] / level + (1 - gamma) * season[s]
    }
    sqrt(mean(error[-(1:period)]^2))
  }
  rmse <- numeric(nrow(candidates))
  for (k in seq_along(rmse)) rmse[k] <- one_step_rmse(candidates[k, 1], candidates[k, 2], candidates[k, 3])
  list(best = candidates[which.min(rmse), ], rmse = rmse)
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- 1460
  m <- max(2, round(700 * scale))
  weekday <- rep_len(c(0.9, 0.95, 1, 1, 1.15, 1.25, 0.75), n)
  y <- (200 + 0.05 * (1:n)) * weekday * exp(cumsum(rnorm(n, 0, 0.008)) + rnorm(n, 0, 0.03))
  list(y = y, period = 7, candidates = cbind(runif(m, 0.1, 0.7), runif(m, 0.005, 0.1), runif(m, 0.02, 0.3)))
}

independent <- TRUE
