# A dam break in a closed channel: the shallow-water equations by finite volumes with Rusanov fluxes.
f <- function(h, dx, steps, cfl, g) {
  n <- length(h)
  q <- numeric(n)
  peak <- h
  time <- 0
  for (step in seq_len(steps)) {
    H <- c(h[1], h, h[n])
    Q <- c(-q[1], q, -q[n])
    u <- Q / H
    speed <- abs(u) + sqrt(g * H)
    dt <- cfl * dx / max(speed)
    momentum <- Q * u + 0.5 * g * H^2
    a <- pmax(speed[-1], speed[-(n + 2)])
    flux_h <- 0.5 * (Q[-1] + Q[-(n + 2)] - a * diff(H))
    flux_q <- 0.5 * (momentum[-1] + momentum[-(n + 2)] - a * diff(Q))
    h <- h - dt / dx * diff(flux_h)
    q <- q - dt / dx * diff(flux_q)
    peak <- pmax(peak, h)
    time <- time + dt
  }
  list(depth = h, peak = peak, energy = sum(0.5 * q^2 / h + 0.5 * g * h^2) * dx, time = time)
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- round(1000 * sqrt(scale))
  x <- (1:n - 0.5) / n
  list(h = ifelse(x < 0.4, runif(1, 4, 6), 1) + 0.05 * sin(12 * x), dx = 500 / n, steps = round(900 * sqrt(scale)),
       cfl = 0.8, g = 9.81)
}

independent <- FALSE
