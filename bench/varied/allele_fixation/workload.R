# Wright-Fisher drift with selection: how often and how fast a new allele takes over.
f <- function(N, p0, s, h, n_rep) {
  fixed <- logical(n_rep)
  generations <- numeric(n_rep)
  for (r in 1:n_rep) {
    p <- p0
    gen <- 0
    while (p > 0 && p < 1) {
      q <- 1 - p
      w_bar <- p^2 * (1 + s) + 2 * p * q * (1 + h * s) + q^2
      p_sel <- (p^2 * (1 + s) + p * q * (1 + h * s)) / w_bar
      p <- rbinom(1, 2 * N, p_sel) / (2 * N)
      gen <- gen + 1
    }
    fixed[r] <- p == 1
    generations[r] <- gen
  }
  c(p_fix = mean(fixed), t_fix = mean(generations[fixed]), t_loss = mean(generations[!fixed]))
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  list(N = 150, p0 = 0.05, s = 0.015, h = 0.5, n_rep = max(30, round(420 * scale)))
}

independent <- FALSE
