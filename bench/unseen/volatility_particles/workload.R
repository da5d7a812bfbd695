# A particle filter for stochastic volatility, resampling systematically when the weights decay.
f <- function(returns, mu, phi, sigma, N) {
  h <- rnorm(N, mu, sigma / sqrt(1 - phi^2))
  w <- rep(1 / N, N)
  loglik <- 0
  vol <- ess <- numeric(length(returns))
  for (t in seq_along(returns)) {
    h <- mu + phi * (h - mu) + sigma * rnorm(N)
    s <- exp(h / 2)
    w <- w * dnorm(returns[t], 0, s)
    loglik <- loglik + log(sum(w))
    w <- w / sum(w)
    vol[t] <- sum(w * s)
    ess[t] <- 1 / sum(w^2)
    if (ess[t] < N / 2) {
      u <- (runif(1) + 0:(N - 1)) / N
      h <- h[pmin(findInterval(u, cumsum(w)) + 1, N)]
      w <- rep(1 / N, N)
    }
  }
  list(loglik = loglik, vol = vol, ess = ess)
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- 250
  h <- -0.5 + as.numeric(filter(rnorm(n, 0, 0.25), 0.95, method = "recursive"))
  list(returns = rnorm(n, 0, exp(h / 2)), mu = -0.5, phi = 0.95, sigma = 0.25,
       N = max(10, round(500 * scale)))
}

independent <- FALSE
