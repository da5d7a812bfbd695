# Most likely behaviour (resting, foraging, travelling) of a tagged animal from its step lengths.
f <- function(step, trans, mu, sigma) {
  n <- length(step)
  k <- length(mu)
  log_trans <- log(trans)
  score <- matrix(-Inf, n, k)
  from <- matrix(0, n, k)
  score[1, ] <- log(1 / k) + dnorm(log(step[1]), mu, sigma, log = TRUE)
  for (t in 2:n) {
    for (j in 1:k) {
      cand <- score[t - 1, ] + log_trans[, j]
      from[t, j] <- which.max(cand)
      score[t, j] <- max(cand) + dnorm(log(step[t]), mu[j], sigma[j], log = TRUE)
    }
  }
  state <- numeric(n)
  state[n] <- which.max(score[n, ])
  for (t in (n - 1):1) state[t] <- from[t + 1, state[t + 1]]
  list(state = state, logprob = max(score[n, ]), switches = sum(diff(state) != 0))
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- max(3, round(1e5 * scale))
  mu <- c(1, 3, 5)
  sigma <- c(0.9, 0.8, 0.6)
  s <- cumsum(sample(0:2, n, replace = TRUE, prob = c(0.9, 0.06, 0.04))) %% 3 + 1
  list(step = rlnorm(n, mu[s], sigma[s]),
       trans = matrix(c(0.9, 0.07, 0.03, 0.04, 0.88, 0.08, 0.05, 0.04, 0.91), 3, byrow = TRUE),
       mu = mu, sigma = sigma)
}

independent <- FALSE
