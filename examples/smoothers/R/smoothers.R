# Run rccjit::compile_package() before you first install this package, and after each edit.

bell <- function(distance) exp(-distance^2 / 2)

kernel_smooth <- function(x, y, bandwidth = 1) {
  declare(type(x = double(n)), type(y = double(n))) # nolint
  if (length(x) != length(y)) stop("`x` and `y` differ in length")
  fitted <- numeric(length(x))
  for (i in seq_along(x)) {
    weights <- bell((x - x[i]) / bandwidth)
    fitted[i] <- sum(weights * y) / sum(weights)
  }
  fitted
}

local_level <- function(y, noise, drift) {
  declare(type(y = double(n), noise = double(1), drift = double(1))) # nolint
  level <- draw <- numeric(length(y))
  estimate <- 0
  variance <- 1e6
  for (t in seq_along(y)) {
    variance <- variance + drift
    if (!is.na(y[t])) {
      gain <- variance / (variance + noise)
      estimate <- estimate + gain * (y[t] - estimate)
      variance <- (1 - gain) * variance
    }
    level[t] <- estimate
    draw[t] <- rnorm(1, estimate, sqrt(variance))
  }
  structure(list(level = level, draw = draw), class = "local_level")
}
