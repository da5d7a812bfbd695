# A plucked string by the leapfrog scheme, written with vector slices.
f <- function(u, courant, steps) {
  inner <- 2:(length(u) - 1)
  before <- u
  for (s in seq_len(steps)) {
    after <- u
    after[inner] <- 2 * u[inner] - before[inner] +
      courant^2 * (u[inner - 1] - 2 * u[inner] + u[inner + 1])
    before <- u
    u <- after
  }
  u
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  list(u = c(0, runif(3998), 0), courant = 0.5, steps = round(5000 * scale))
}

independent <- FALSE
