# Stochastic SEIR outbreaks by Gillespie's direct method: final size, peak and duration of each.
f <- function(nsim, N, I0, beta, sigma, gamma) {
  change <- rbind(c(-1, 1, 0, 0), c(0, -1, 1, 0), c(0, 0, -1, 1))
  out <- matrix(NA_real_, nsim, 3)
  for (run in seq_len(nsim)) {
    state <- c(N - I0, 0, I0, 0)
    time <- 0
    peak <- I0
    while (state[2] + state[3] > 0) {
      rates <- c(beta * state[1] * state[3] / N, sigma * state[2], gamma * state[3])
      time <- time + rexp(1, sum(rates))
      event <- sample(3, 1, prob = rates)
      state <- state + change[event, ]
      peak <- max(peak, state[3])
    }
    out[run, ] <- c(state[4], peak, time)
  }
  list(size = out[, 1], peak = out[, 2], duration = out[, 3], p_major = mean(out[, 1] > N / 10))
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  list(nsim = max(2, round(40 * scale)), N = 1000, I0 = 4, beta = runif(1, 0.4, 0.45),
       sigma = 1 / runif(1, 3, 3.2), gamma = 1 / runif(1, 5.2, 5.4))
}

independent <- FALSE
