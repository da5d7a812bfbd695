# Ordering policy for a warehouse with random demand and lost sales, by backward induction.
f <- function(capacity, prob, price, unit_cost, fixed_cost, holding, discount) {
  periods <- length(price)
  demand <- seq_along(prob) - 1
  V <- matrix(0, capacity + 1, periods + 1)
  policy <- matrix(0L, capacity + 1, periods)
  for (t in periods:1) {
    expected <- numeric(capacity + 1)
    for (level in 0:capacity) {
      sold <- pmin(demand, level)
      left <- level - sold
      expected[level + 1] <- sum(prob * (price[t] * sold - holding * left + discount * V[left + 1, t + 1]))
    }
    for (stock in 0:capacity) {
      q <- 0:(capacity - stock)
      value <- expected[stock + q + 1] - unit_cost[t] * q - fixed_cost * (q > 0)
      best <- which.max(value)
      V[stock + 1, t] <- value[best]
      policy[stock + 1, t] <- q[best]
    }
  }
  list(value = V[, 1], policy = policy)
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  periods <- max(2, round(104 * scale))
  prob <- dnbinom(0:79, mu = 25, size = 6)
  list(capacity = 200, prob = prob / sum(prob), price = runif(periods, 9, 11), unit_cost = runif(periods, 4, 5),
       fixed_cost = 60, holding = 0.15, discount = 0.995)
}

independent <- FALSE
