# MacQueen's k-means: each row in turn pulls its nearest centre towards itself.
f <- function(X, k, passes) {
  n <- nrow(X)
  centres <- X[1:k, ]
  seen <- rep(1, k)
  cluster <- integer(n)
  d <- numeric(k)
  for (pass in 1:passes) {
    for (i in 1:n) {
      x <- X[i, ]
      for (g in 1:k) d[g] <- sum((x - centres[g, ])^2)
      nearest <- which.min(d)
      seen[nearest] <- seen[nearest] + 1
      centres[nearest, ] <- centres[nearest, ] + (x - centres[nearest, ]) / seen[nearest]
      cluster[i] <- nearest
    }
  }
  list(centres = centres, size = tabulate(cluster, k), withinss = sum((X - centres[cluster, ])^2))
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- max(30, round(12000 * scale))
  truth <- matrix(rnorm(8 * 10, 0, 1.5), 8, 10)
  list(X = truth[sample(8, n, replace = TRUE), ] + matrix(rnorm(n * 10), n, 10), k = 8, passes = 5)
}

independent <- FALSE
