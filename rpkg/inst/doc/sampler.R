## ---- include = FALSE-------------------------------------------------------------------------
knitr::opts_chunk$set(collapse = TRUE, comment = "#>", error = FALSE)
options(width = 96, keep.source = TRUE)

## ---------------------------------------------------------------------------------------------
library(rccjit)
set.seed(1)
exposure <- runif(12, 5, 50)
counts <- rpois(12, exposure * exp(rnorm(12, -1, 0.5)))

## ---------------------------------------------------------------------------------------------
log_density <- function(theta, count, exposure, state) {
  count * theta - exposure * exp(theta) + dnorm(theta, state$mu, state$sigma, log = TRUE)
}

sample_rates <- function(counts, exposure, iterations) {
  k <- length(counts)
  state <- list(theta = log((counts + 0.5) / exposure), mu = 0, sigma = 1)
  draws <- matrix(NA_real_, iterations, 2, dimnames = list(NULL, c("mu", "sigma")))
  for (step in seq_len(iterations)) {
    for (j in seq_len(k)) {
      proposal <- rnorm(1, state$theta[j], 0.4)
      ratio <- log_density(proposal, counts[j], exposure[j], state) -
        log_density(state$theta[j], counts[j], exposure[j], state)
      if (log(runif(1)) < ratio) state$theta[j] <- proposal
    }
    state$mu <- rnorm(1, mean(state$theta), state$sigma / sqrt(k))
    state$sigma <- 1 / sqrt(rgamma(1, 1 + k / 2, 0.1 + sum((state$theta - state$mu)^2) / 2))
    draws[step, ] <- c(state$mu, state$sigma)
  }
  draws
}

## ---------------------------------------------------------------------------------------------
jit_compare(sample_rates, counts, exposure, 2000)

## ---------------------------------------------------------------------------------------------
sampler <- jit(sample_rates)
set.seed(2)
draws <- sampler(counts, exposure, 3e5)
apply(draws, 2, quantile, c(0.025, 0.5, 0.975))
jit_explain(sampler)

