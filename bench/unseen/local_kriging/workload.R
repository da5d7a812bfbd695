# Simple kriging of soil samples from the nearest neighbours, with an exponential covariance.
f <- function(xy, z, targets, nmax, sill, range, nugget) {
  mu <- mean(z)
  pred <- variance <- numeric(nrow(targets))
  for (i in seq_len(nrow(targets))) {
    d <- sqrt((xy[, 1] - targets[i, 1])^2 + (xy[, 2] - targets[i, 2])^2)
    near <- order(d)[1:nmax]
    px <- xy[near, 1]
    py <- xy[near, 2]
    D <- sqrt(outer(px, px, "-")^2 + outer(py, py, "-")^2)
    C <- sill * exp(-D / range) + diag(nugget, nmax)
    c0 <- sill * exp(-d[near] / range)
    w <- solve(C, c0)
    pred[i] <- mu + sum(w * (z[near] - mu))
    variance[i] <- sill + nugget - sum(w * c0)
  }
  list(pred = pred, sd = sqrt(variance))
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  xy <- matrix(runif(600, 0, 100), ncol = 2)
  z <- 6 + sin(xy[, 1] / 15) + cos(xy[, 2] / 20) + rnorm(300, 0, 0.3)
  targets <- matrix(runif(2 * max(2, round(800 * scale)), 0, 100), ncol = 2)
  list(xy = xy, z = z, targets = targets, nmax = 16, sill = 1, range = 25, nugget = 0.1)
}

independent <- TRUE
