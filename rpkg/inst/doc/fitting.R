## ---- include = FALSE-------------------------------------------------------------------------
knitr::opts_chunk$set(collapse = TRUE, comment = "#>", error = FALSE)
options(width = 96, keep.source = TRUE)

## ---------------------------------------------------------------------------------------------
library(rccjit)

negative_log_likelihood <- function(log_parameters, returns) {
  p <- exp(log_parameters)
  variance <- var(returns)
  total <- 0
  for (r in returns) {
    total <- total + log(variance) + r^2 / variance
    variance <- p[1] + p[2] * r^2 + p[3] * variance
  }
  total / 2
}

fit_garch <- function(returns) {
  start <- log(c(0.1, 0.1, 0.8))
  fit <- optim(start, negative_log_likelihood, returns = returns)
  setNames(exp(fit$par), c("omega", "alpha", "beta"))
}

returns <- as.vector(100 * diff(log(EuStockMarkets)))

## ---------------------------------------------------------------------------------------------
jit_compare(fit_garch, returns)

## ---------------------------------------------------------------------------------------------
bootstrap <- jit(function(returns, times) {
  starts <- sample(length(returns) - 2000, times)
  sapply(starts, function(start) fit_garch(returns[start + 1:2000]))
})
set.seed(1)
apply(bootstrap(returns, 100), 1, sd)
jit_explain(bootstrap)

## ---------------------------------------------------------------------------------------------
fit <- optim(log(c(0.1, 0.1, 0.8)), jit(negative_log_likelihood), returns = returns)
exp(fit$par)

