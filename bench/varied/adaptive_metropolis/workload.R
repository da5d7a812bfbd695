# Bayesian Poisson regression by adaptive Metropolis: the proposal follows the running covariance of the chain.
f <- function(X, y, n_iter, prior_sd) {
  p <- ncol(X)
  log_posterior <- function(beta) {
    eta <- drop(X %*% beta)
    sum(y * eta - exp(eta)) - sum(beta^2) / (2 * prior_sd^2)
  }
  beta <- c(log(mean(y)), rep(0, p - 1))
  current <- log_posterior(beta)
  centre <- beta
  S <- diag(0.01, p)
  draws <- matrix(0, n_iter, p)
  accepted <- 0
  for (it in 1:n_iter) {
    R <- chol(2.38^2 / p * S + diag(1e-6, p))
    proposal <- beta + drop(rnorm(p) %*% R)
    candidate <- log_posterior(proposal)
    if (log(runif(1)) < candidate - current) {
      beta <- proposal
      current <- candidate
      accepted <- accepted + 1
    }
    gain <- 1 / (it + 50)
    deviation <- beta - centre
    centre <- centre + gain * deviation
    S <- (1 - gain) * S + gain * tcrossprod(deviation)
    draws[it, ] <- beta
  }
  list(mean = colMeans(draws[-seq_len(n_iter %/% 4), ]), covariance = S, acceptance = accepted / n_iter)
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  X <- cbind(1, matrix(rnorm(60 * 3), 60, 3))
  list(X = X, y = rpois(60, exp(X %*% c(1, 0.4, -0.3, 0.2))), n_iter = max(20, round(8000 * scale)), prior_sd = 5)
}

independent <- FALSE
