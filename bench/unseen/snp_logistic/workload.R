# A case-control association scan: one logistic regression per marker, fitted by Newton's method.
f <- function(geno, covars, y) {
  m <- ncol(geno)
  effect <- se <- numeric(m)
  for (snp in 1:m) {
    X <- cbind(1, covars, geno[, snp])
    p <- ncol(X)
    b <- rep(0, p)
    for (iter in 1:25) {
      mu <- plogis(drop(X %*% b))
      info <- crossprod(X, X * (mu * (1 - mu)))
      step <- drop(solve(info, crossprod(X, y - mu)))
      b <- b + step
      if (max(abs(step)) < 1e-7) break
    }
    effect[snp] <- b[p]
    se[snp] <- sqrt(diag(solve(info)))[p]
  }
  list(effect = effect, se = se, p_value = 2 * pnorm(-abs(effect / se)))
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- 500
  m <- max(2, round(80 * scale))
  geno <- matrix(as.numeric(rbinom(n * m, 2, rep(runif(m, 0.1, 0.5), each = n))), n, m)
  covars <- cbind(rnorm(n), rbinom(n, 1, 0.5), rnorm(n))
  risk <- plogis(-0.6 + 0.5 * covars[, 1] + 0.3 * covars[, 2] + 0.4 * geno[, 1])
  list(geno = geno, covars = covars, y = as.numeric(runif(n) < risk))
}

independent <- TRUE
