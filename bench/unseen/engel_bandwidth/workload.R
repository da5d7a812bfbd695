# An Engel curve by kernel regression, with the bandwidth chosen by leave-one-out cross-validation.
f <- function(x, y, bandwidths, grid) {
  cv <- sapply(bandwidths, function(h) {
    left_out <- sapply(seq_along(x), function(i) {
      weighted.mean(y[-i], dnorm((x[-i] - x[i]) / h))
    })
    mean((y - left_out)^2)
  })
  h <- bandwidths[which.min(cv)]
  fit <- sapply(grid, function(x0) weighted.mean(y, dnorm((x - x0) / h)))
  list(cv = cv, bandwidth = h, fit = fit)
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- max(10, round(420 * sqrt(scale)))
  x <- 4 + 4 * rbeta(n, 2, 2)
  y <- 0.15 + 0.4 * plogis(-2 * (x - 6)) + rnorm(n, 0, 0.05)
  list(x = x, y = y, bandwidths = seq(0.12, 0.54, by = 0.06), grid = seq(4.5, 7.5, by = 0.05))
}

independent <- TRUE
