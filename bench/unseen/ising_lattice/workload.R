# The 2D Ising model on a periodic lattice by Metropolis sweeps, measured after each sweep.
f <- function(spins, temp, sweeps) {
  L <- nrow(spins)
  nxt <- c(2:L, 1)
  prv <- c(L, 1:(L - 1))
  energy <- magnet <- numeric(sweeps)
  for (s in 1:sweeps) {
    for (i in 1:L) {
      for (j in 1:L) {
        field <- spins[prv[i], j] + spins[nxt[i], j] + spins[i, prv[j]] + spins[i, nxt[j]]
        dE <- 2 * spins[i, j] * field
        if (dE <= 0 || runif(1) < exp(-dE / temp)) spins[i, j] <- -spins[i, j]
      }
    }
    energy[s] <- -sum(spins * (spins[nxt, ] + spins[, nxt])) / L^2
    magnet[s] <- abs(mean(spins))
  }
  list(spins = spins, energy = energy, magnet = magnet, heat = L^2 * var(energy) / temp^2)
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  L <- 40
  list(spins = matrix(sample(c(-1, 1), L^2, replace = TRUE), L, L), temp = 2.4,
       sweeps = max(3, round(250 * scale)))
}

independent <- FALSE
