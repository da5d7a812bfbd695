# Empirical semivariogram of scattered measurements, by distance class and four compass directions.
f <- function(coords, z, cutoff, n_bins) {
  n <- nrow(coords)
  width <- cutoff / n_bins
  total <- matrix(0, n_bins, 4)
  pairs <- matrix(0, n_bins, 4)
  slope <- tan(pi / 8)
  for (i in 1:(n - 1)) {
    for (j in (i + 1):n) {
      dx <- coords[j, 1] - coords[i, 1]
      dy <- coords[j, 2] - coords[i, 2]
      h <- sqrt(dx^2 + dy^2)
      if (h >= cutoff) next
      if (abs(dy) <= slope * abs(dx)) {
        direction <- 1
      } else if (abs(dx) <= slope * abs(dy)) {
        direction <- 3
      } else if (dx * dy > 0) {
        direction <- 2
      } else {
        direction <- 4
      }
      bin <- floor(h / width) + 1
      total[bin, direction] <- total[bin, direction] + (z[i] - z[j])^2
      pairs[bin, direction] <- pairs[bin, direction] + 1
    }
  }
  list(lag = (1:n_bins - 0.5) * width, gamma = total / (2 * pmax(pairs, 1)), pairs = pairs)
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- round(1100 * sqrt(scale))
  coords <- matrix(runif(2 * n, 0, 100), n, 2)
  list(coords = coords, z = sin(coords[, 1] / 12) + cos(coords[, 2] / 25) + rnorm(n, 0, 0.3), cutoff = 45, n_bins = 15)
}

independent <- TRUE
