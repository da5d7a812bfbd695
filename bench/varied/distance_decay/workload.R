# Distance decay of community similarity: Bray-Curtis between plots against their distance apart.
f <- function(counts, x, y) {
  counts <- counts[, colSums(counts > 0) >= 3]
  p <- counts / rowSums(counts)
  shannon <- -rowSums(ifelse(p > 0, p * log(p), 0))
  tp <- t(p)
  bray <- sapply(1:nrow(p), function(i) colSums(abs(tp - p[i, ])) / 2)
  apart <- sqrt(outer(x, x, "-")^2 + outer(y, y, "-")^2)
  lower <- lower.tri(bray)
  similarity <- 1 - bray[lower]
  d <- apart[lower]
  list(shannon = shannon, uniqueness = rowSums(bray) / (nrow(p) - 1),
       mantel = cor(d, similarity), slope = cov(d, similarity) / var(d))
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- max(20, round(260 * sqrt(scale)))
  x <- runif(n, 0, 50)
  y <- runif(n, 0, 20)
  mu <- exp(-outer(x, runif(120, 0, 50), "-")^2 / 200) * rep(rlnorm(120, 0, 2), each = n)
  list(counts = matrix(rpois(n * 120, mu), n, 120), x = x, y = y)
}

independent <- TRUE
