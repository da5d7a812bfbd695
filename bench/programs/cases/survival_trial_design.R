# Finds the accrual time that powers a survival trial and the cheapest follow-up, per scenario.
event_probability <- function(median, shape, accrual, follow_up, dropout) {
  scale <- median / log(2)^(1 / shape)
  total <- accrual + follow_up
  integrand <- function(t) {
    dweibull(t, shape, scale) * exp(-dropout * t) * pmin(1, (total - t) / accrual)
  }
  integrate(integrand, 0, follow_up)$value + integrate(integrand, follow_up, total)$value
}

trial_power <- function(accrual, follow_up, design) {
  medians <- design$median * c(1, design$hr^(-1 / design$shape))
  p <- sapply(medians, event_probability, shape = design$shape, accrual = accrual,
              follow_up = follow_up, dropout = 0.005)
  events <- design$rate * accrual * mean(p)
  pnorm(sqrt(events) * abs(log(design$hr)) / 2 - qnorm(0.975))
}

f <- function(designs, target = 0.9, cost_patient = 12, cost_month = 90) {
  results <- vector("list", nrow(designs))
  for (i in seq_len(nrow(designs))) {
    design <- as.list(designs[i, ])
    accrual_needed <- function(follow_up) {
      uniroot(function(a) trial_power(a, follow_up, design) - target, c(1, 200), tol = 1e-5)$root
    }
    best <- optimize(function(follow_up) {
      accrual <- accrual_needed(follow_up)
      cost_patient * design$rate * accrual + cost_month * (accrual + follow_up)
    }, interval = c(3, 48), tol = 0.01)
    accrual <- accrual_needed(best$minimum)
    results[[i]] <- c(follow_up = best$minimum, accrual = accrual,
                      n = ceiling(design$rate * accrual), cost = best$objective)
  }
  cbind(designs, do.call(rbind, results))
}

inputs <- function(scale) {
  set.seed(503)
  n <- ceiling(8 * scale)
  list(designs = data.frame(median = runif(n, 8, 24), shape = runif(n, 1, 1.6),
                            hr = runif(n, 0.6, 0.8), rate = sample(15:40, n, TRUE)))
}
