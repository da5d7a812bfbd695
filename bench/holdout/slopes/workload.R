# The slope of y on each column of a matrix, by least squares.
f <- function(x, y) {
  slope <- numeric(ncol(x))
  for (j in seq_len(ncol(x))) {
    centred <- x[, j] - mean(x[, j])
    slope[j] <- sum(centred * y) / sum(centred^2)
  }
  slope
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  list(x = matrix(runif(500 * round(5000 * scale)), 500), y = rnorm(500))
}

independent <- TRUE
