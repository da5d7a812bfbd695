# Critical values of the Dickey-Fuller test, simulated from random walks.
f <- function(n, n_sim, probs) {
  one_walk <- function() {
    y <- cumsum(rnorm(n))
    dy <- diff(y)
    lagged <- y[-n] - mean(y[-n])
    rho <- sum(lagged * dy) / sum(lagged^2)
    residual <- dy - mean(dy) - rho * lagged
    se <- sqrt(sum(residual^2) / (n - 3) / sum(lagged^2))
    c(rho, rho / se)
  }
  sims <- replicate(n_sim, one_walk())
  list(bias = mean(sims[1, ]), critical = quantile(sims[2, ], probs, names = FALSE), sd = sd(sims[2, ]))
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  list(n = sample(195:205, 1), n_sim = max(5, round(800 * scale)), probs = c(0.01, 0.05, 0.1))
}

independent <- FALSE
