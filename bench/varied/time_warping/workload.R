# Dynamic time warping of two signals, with the alignment traced back through the cost matrix.
f <- function(x, y) {
  n <- length(x)
  m <- length(y)
  D <- matrix(Inf, n + 1, m + 1)
  D[1, 1] <- 0
  for (i in 1:n) {
    for (j in 1:m) {
      D[i + 1, j + 1] <- abs(x[i] - y[j]) + min(D[i, j], D[i, j + 1], D[i + 1, j])
    }
  }
  path <- matrix(0, n + m, 2)
  i <- n
  j <- m
  k <- 0
  while (i > 0 && j > 0) {
    k <- k + 1
    path[k, ] <- c(i, j)
    move <- which.min(c(D[i, j], D[i, j + 1], D[i + 1, j]))
    if (move != 3) i <- i - 1
    if (move != 2) j <- j - 1
  }
  list(distance = D[n + 1, m + 1] / (n + m), path = path[k:1, ])
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- round(1700 * sqrt(scale))
  m <- round(1500 * sqrt(scale))
  list(x = sin(seq(0, 20, length.out = n)) + rnorm(n, 0, 0.1),
       y = sin(20 * seq(0, 1, length.out = m)^1.3) + rnorm(m, 0, 0.1))
}

independent <- FALSE
