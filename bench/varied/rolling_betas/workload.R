# Factor loadings of a fund from a rolling, exponentially weighted regression, with standard errors.
f <- function(y, factors, window, decay) {
  X <- cbind(1, factors)
  p <- ncol(X)
  w <- decay^((window - 1):0)
  n_fits <- length(y) - window + 1
  beta <- se <- matrix(NA_real_, n_fits, p)
  for (t in 1:n_fits) {
    rows <- t:(t + window - 1)
    Xt <- X[rows, ]
    inverse <- solve(crossprod(Xt, w * Xt))
    b <- inverse %*% crossprod(Xt, w * y[rows])
    residual <- y[rows] - drop(Xt %*% b)
    sigma2 <- sum(w * residual^2) / (window - p)
    beta[t, ] <- b
    se[t, ] <- sqrt(sigma2 * diag(inverse))
  }
  list(beta = beta, se = se)
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- 60 + round(3500 * scale)
  factors <- matrix(rnorm(n * 4), n, 4)
  list(y = 0.3 + drop(factors %*% c(1.1, 0.5, -0.4, 0.3)) + rnorm(n, 0, 0.5), factors = factors, window = 60,
       decay = 0.98)
}

independent <- TRUE
