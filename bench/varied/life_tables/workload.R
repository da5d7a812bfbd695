# A period life table for each district (column): life expectancy at birth and at 65, lifespan disparity.
f <- function(deaths, exposure) {
  mx <- deaths / exposure
  n <- nrow(mx)
  t(apply(mx, 2, function(m) {
    ax <- c(0.07 + 1.7 * m[1], rep(0.5, n - 1))
    qx <- m / (1 + (1 - ax) * m)
    qx[n] <- 1
    lx <- 1e5 * cumprod(c(1, 1 - qx[-n]))
    dx <- lx * qx
    Lx <- lx - (1 - ax) * dx
    Lx[n] <- lx[n] / m[n]
    ex <- rev(cumsum(rev(Lx))) / lx
    c(ex[1], ex[66], sum(dx * ex) / lx[1])
  }))
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  k <- max(2, round(12000 * scale))
  age <- 0:100
  rate <- outer(0.004 * exp(-2 * age) + 2e-4 + 2e-5 * exp(0.098 * age), rlnorm(k, 0, 0.15))
  exposure <- outer(exp(-(age / 80)^5), runif(k, 5000, 40000))
  list(deaths = matrix(rpois(101 * k, rate * exposure), 101, k), exposure = exposure)
}

independent <- TRUE
