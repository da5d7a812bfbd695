# Bootstrap a truncated Burr severity fit and price excess-of-loss layers by integration.
sburr <- function(x, p) (1 + (x / p[["theta"]])^p[["gamma"]])^(-p[["alpha"]])

fit_burr <- function(x, deductible, limit) {
  unpack <- function(lp) setNames(exp(lp), c("alpha", "gamma", "theta"))
  nll <- function(lp) {
    p <- unpack(lp)
    ll <- 0
    for (xi in x) {
      if (xi >= limit) {
        ll <- ll + log(sburr(limit, p))
      } else {
        u <- (xi / p["theta"])^p["gamma"]
        ll <- ll + log(p["alpha"] * p["gamma"] * u / xi) - (p["alpha"] + 1) * log1p(u)
      }
    }
    -(ll - length(x) * log(sburr(deductible, p)))
  }
  unpack(nlminb(log(c(1.5, 1.5, median(x))), nll, lower = c(-2, -2, 0), upper = c(3, 3, 8))$par)
}

f <- function(claims, resamples, layers, deductible, limit) {
  prices <- apply(resamples, 2, function(idx) {
    p <- fit_burr(claims[idx], deductible, limit)
    mapply(function(attach, width) {
      integrate(sburr, attach, attach + width, p = p)$value / sburr(deductible, p)
    }, layers$attach, layers$width)
  })
  ci <- t(apply(prices, 1, quantile, probs = c(0.05, 0.5, 0.95)))
  rownames(ci) <- paste(layers$width, "xs", layers$attach)
  ci
}

inputs <- function(scale) {
  set.seed(1906)
  x <- 80 * (runif(400)^(-1 / 1.3) - 1)^(1 / 1.6)
  claims <- pmin(x[x > 10], 1000)[1:200]
  list(claims = claims, resamples = replicate(round(10 * scale), sample(200, replace = TRUE)),
       layers = data.frame(attach = c(100, 250, 500, 1000), width = c(150, 250, 500, 1000)),
       deductible = 10, limit = 1000)
}
