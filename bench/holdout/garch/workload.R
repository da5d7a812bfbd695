# The negative log-likelihood of a GARCH(1, 1) model, for each row of a table of parameters.
f <- function(returns, parameters) {
  apply(parameters, 1, function(p) {
    variance <- var(returns)
    total <- 0
    for (r in returns) {
      total <- total + log(variance) + r^2 / variance
      variance <- p[1] + p[2] * r^2 + p[3] * variance
    }
    total / 2
  })
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- round(400 * scale)
  list(returns = rnorm(2500, 0, 0.8),
       parameters = cbind(runif(n, 0.01, 0.1), runif(n, 0.02, 0.15), runif(n, 0.6, 0.84)))
}

independent <- TRUE
