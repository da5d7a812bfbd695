# Chain-ladder reserve of each run-off triangle (incremental payments, NA below the diagonal).
reserve <- function(paid) {
  n <- nrow(paid)
  cum <- t(apply(paid, 1, cumsum))
  link <- sapply(1:(n - 1), function(j) sum(cum[1:(n - j), j + 1]) / sum(cum[1:(n - j), j]))
  to_ultimate <- cumprod(c(1, rev(link)))
  latest <- rowSums(paid, na.rm = TRUE)
  ultimate <- latest * to_ultimate
  fitted <- outer(ultimate, diff(c(0, 1 / rev(to_ultimate))))
  dispersion <- sum((paid - fitted)^2 / fitted, na.rm = TRUE) / (n * (n + 1) / 2 - 2 * n + 1)
  ibnr <- sum(ultimate - latest)
  c(ibnr, sqrt(dispersion * ibnr))
}

f <- function(triangles) {
  res <- sapply(1:dim(triangles)[3], function(k) reserve(triangles[, , k]))
  list(reserve = res[1, ], process_se = res[2, ], total = sum(res[1, ]))
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  k <- max(2, round(8000 * scale))
  n <- 20
  expected <- outer(1000 * 1.03^(1:n), dgamma(1:n, 2, 0.4))
  expected[row(expected) + col(expected) > n + 1] <- NA
  list(triangles = array(as.vector(expected) * rgamma(n * n * k, 8, 8), c(n, n, k)))
}

independent <- TRUE
