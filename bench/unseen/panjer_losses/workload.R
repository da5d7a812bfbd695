# Aggregate losses by Panjer's recursion: negative binomial counts, discretised lognormal claims.
f <- function(size, prob, meanlog, sdlog, step, n, level) {
  fx <- diff(c(0, plnorm((0:n + 0.5) * step, meanlog, sdlog)))
  a <- 1 - prob
  b <- (size - 1) * (1 - prob)
  g <- numeric(n + 1)
  g[1] <- (prob / (1 - a * fx[1]))^size
  for (k in 1:n) {
    j <- 1:k
    g[k + 1] <- sum((a + b * j / k) * fx[j + 1] * g[k - j + 1]) / (1 - a * fx[1])
  }
  loss <- (0:n) * step
  VaR <- loss[min(which(cumsum(g) >= level))]
  list(pmf = g, mean = sum(loss * g), VaR = VaR, stop_loss = sum(pmax(loss - VaR, 0) * g))
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- round(3400 * sqrt(scale))
  list(size = runif(1, 7, 9), prob = 0.25, meanlog = runif(1, 0.9, 1.1), sdlog = 0.9,
       step = 600 / n, n = n, level = 0.995)
}

independent <- FALSE
