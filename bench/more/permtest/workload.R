# Permutation distribution of a difference in means. The shuffles share one random stream.
f <- function(x, n_treated, n_perm) {
  n <- length(x)
  gaps <- numeric(n_perm)
  for (p in seq_len(n_perm)) {
    shuffled <- sample(x)
    gaps[p] <- mean(shuffled[1:n_treated]) - mean(shuffled[(n_treated + 1):n])
  }
  gaps
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  list(x = rexp(300), n_treated = 120, n_perm = round(1200 * scale))
}

independent <- FALSE
