# Power of Welch's t test for several sample sizes when outcomes are skewed and some patients drop out.
f <- function(sizes, effect, dropout, n_sim, alpha) {
  sapply(sizes, function(n) {
    p_values <- replicate(n_sim, {
      control <- rlnorm(n, 0, 0.5)
      treated <- rlnorm(n, effect, 0.6)
      treated <- treated[runif(n) > dropout]
      m <- length(treated)
      v1 <- var(control) / n
      v2 <- var(treated) / m
      statistic <- (mean(treated) - mean(control)) / sqrt(v1 + v2)
      df <- (v1 + v2)^2 / (v1^2 / (n - 1) + v2^2 / (m - 1))
      2 * pt(-abs(statistic), df)
    })
    c(power = mean(p_values < alpha), median_p = median(p_values))
  })
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  list(sizes = c(20, 40, 60, 100), effect = runif(1, 0.15, 0.25), dropout = 0.1, n_sim = max(3, round(250 * scale)),
       alpha = 0.05)
}

independent <- FALSE
