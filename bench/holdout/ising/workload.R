# Metropolis sweeps over a ring of spins, with the magnetisation after each.
f <- function(spin, beta, sweeps) {
  n <- length(spin)
  magnetisation <- numeric(sweeps)
  for (s in seq_len(sweeps)) {
    for (i in seq_len(n)) {
      change <- 2 * spin[i] * (spin[(i - 2) %% n + 1] + spin[i %% n + 1])
      if (change <= 0 || runif(1) < exp(-beta * change)) spin[i] <- -spin[i]
    }
    magnetisation[s] <- mean(spin)
  }
  magnetisation
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  list(spin = sample(c(-1, 1), 1000, replace = TRUE), beta = 0.6, sweeps = round(600 * scale))
}

independent <- FALSE
