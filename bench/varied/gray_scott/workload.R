# Gray-Scott reaction and diffusion of two chemicals on a periodic grid, by explicit steps.
f <- function(U, V, Du, Dv, feed, kill, steps) {
  n <- nrow(U)
  after <- c(2:n, 1)
  before <- c(n, 1:(n - 1))
  laplacian <- function(M) M[before, ] + M[after, ] + M[, before] + M[, after] - 4 * M
  mass <- numeric(steps)
  for (t in 1:steps) {
    reaction <- U * V^2
    U <- U + Du * laplacian(U) - reaction + feed * (1 - U)
    V <- V + Dv * laplacian(V) + reaction - (feed + kill) * V
    mass[t] <- mean(V)
  }
  list(U = U, V = V, mass = mass)
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- max(12, round(100 * sqrt(scale)))
  middle <- abs(1:n - n / 2) < n / 5
  spot <- outer(middle, middle)
  list(U = 1 - 0.5 * spot - runif(n * n, 0, 0.02), V = 0.25 * spot + runif(n * n, 0, 0.02),
       Du = 0.16, Dv = 0.08, feed = 0.035, kill = 0.06, steps = 200)
}

independent <- FALSE
