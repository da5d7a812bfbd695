# Power and expected size of a two-arm trial with interim t tests for efficacy and futility.
one_trial <- function(delta, sigma, per_stage, alpha) {
  x <- y <- numeric(0)
  for (look in seq_along(alpha)) {
    x <- c(x, rnorm(per_stage, 0, sigma))
    y <- c(y, rnorm(per_stage, delta, sigma))
    n <- length(x)
    est <- mean(y) - mean(x)
    tstat <- est / sqrt((var(x) + var(y)) / n)
    p <- pt(tstat, df = 2 * n - 2, lower.tail = FALSE)
    if (p < alpha[look]) return(c(1, 2 * n, est))
    if (look > 1 && tstat < 0) break
  }
  c(0, 2 * n, est)
}

f <- function(deltas, sigma, per_stage, alpha, n_sim) {
  out <- matrix(NA_real_, length(deltas), 3)
  for (k in seq_along(deltas)) {
    sims <- replicate(n_sim, one_trial(deltas[k], sigma, per_stage, alpha))
    out[k, ] <- rowMeans(sims)
  }
  list(power = out[, 1], expected_n = out[, 2], bias = out[, 3] - deltas)
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  list(deltas = c(0, 2, 4, 6), sigma = 10, per_stage = 20, alpha = c(0.0001, 0.002, 0.0097, 0.0215),
       n_sim = max(2, round(250 * scale)))
}

independent <- FALSE
