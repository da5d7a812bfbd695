# Fits a GEV distribution to annual flood maxima and bootstraps the 100-year return level.
gev_nll <- function(par, x) {
  mu <- par[1]
  sigma <- exp(par[2])
  xi <- par[3]
  z <- (x - mu) / sigma
  if (abs(xi) < 1e-6) {
    return(sum(log(sigma) + z + exp(-z)))
  }
  y <- 1 + xi * z
  if (any(y <= 0)) return(1e10)
  length(x) * log(sigma) + (1 + 1 / xi) * sum(log(y)) + sum(y^(-1 / xi))
}

return_level <- function(par, period) {
  par[1] + exp(par[2]) / par[3] * ((-log(1 - 1 / period))^(-par[3]) - 1)
}

f <- function(flow, n_boot, period = 100) {
  sigma0 <- sqrt(6 * var(flow)) / pi
  fit <- optim(c(mean(flow) - 0.577 * sigma0, log(sigma0), 0.1), gev_nll, x = flow,
               hessian = TRUE, control = list(maxit = 2000))
  boot <- numeric(n_boot)
  for (b in seq_len(n_boot)) {
    resample <- sample(flow, replace = TRUE)
    refit <- tryCatch(
      nlminb(fit$par, gev_nll, x = resample, lower = c(-Inf, -Inf, -0.5), upper = c(Inf, Inf, 0.8)),
      error = function(e) NULL
    )
    if (is.null(refit) || refit$convergence != 0) {
      refit <- optim(fit$par, gev_nll, x = resample)
    }
    boot[b] <- return_level(refit$par, period)
  }
  list(par = fit$par, se = sqrt(diag(solve(fit$hessian))), level = return_level(fit$par, period),
       interval = quantile(boot, c(0.025, 0.975)))
}

inputs <- function(scale) {
  set.seed(502)
  list(flow = 320 + 85 * ((-log(runif(70)))^(-0.12) - 1) / 0.12, n_boot = ceiling(240 * scale))
}
