# Monthly projection of an income protection book through healthy, sick and exited states.
f <- function(age, term, benefit, premium, smoker, qx, lapse, spot) {
  months <- 12 * max(term)
  discount <- (1 + spot[ceiling(1:months / 12)])^(-(1:months) / 12)
  q_month <- 1 - (1 - qx)^(1 / 12)
  cashflow <- numeric(months)
  reserve <- numeric(length(age))
  for (p in seq_along(age)) {
    healthy <- 1
    sick <- 0
    loading <- if (smoker[p]) 1.7 else 1
    for (m in 1:(12 * term[p])) {
      year <- (m - 1) %/% 12
      x <- age[p] + (m - 1) / 12
      q <- min(1, loading * q_month[floor(x) + 1])
      fall_ill <- loading * (4e-4 + 3.5e-6 * exp(0.138 * x)) / 12
      recover <- max(0.05, 0.9 - 0.012 * x) / 12
      w <- lapse[min(year + 1, length(lapse))] / 12
      new_claims <- healthy * fall_ill
      recoveries <- sick * recover
      healthy <- healthy * (1 - q - w) - new_claims + recoveries
      sick <- sick * (1 - 3 * q) + new_claims - recoveries
      net <- sick * benefit[p] * 1.02^year + 250 * new_claims - 0.92 * healthy * premium[p]
      cashflow[m] <- cashflow[m] + net
      reserve[p] <- reserve[p] + net * discount[m]
    }
  }
  list(reserve = reserve, annual = colSums(matrix(cashflow, 12)), total = sum(pmax(reserve, 0)))
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- max(2, round(1600 * scale))
  age <- runif(n, 25, 55)
  benefit <- round(rlnorm(n, 7.3, 0.4), -1)
  list(age = age, term = ceiling(65 - age), benefit = benefit,
       premium = benefit * runif(n, 0.01, 0.03), smoker = runif(n) < 0.2,
       qx = 1 - exp(-2.2e-4 - 2.7e-6 * 1.124^(0:110)), lapse = c(0.12, 0.09, 0.07, 0.05, 0.04),
       spot = 0.035 - 0.015 * exp(-(1:50) / 8))
}

independent <- TRUE
