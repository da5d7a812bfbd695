# Which projects to fund within a budget: 0/1 knapsack by dynamic programming, with traceback.
f <- function(cost, benefit, budget) {
  n <- length(cost)
  best <- matrix(0, n + 1, budget + 1)
  for (i in 1:n) {
    for (b in 0:budget) {
      if (cost[i] > b) {
        best[i + 1, b + 1] <- best[i, b + 1]
      } else {
        best[i + 1, b + 1] <- max(best[i, b + 1], best[i, b + 1 - cost[i]] + benefit[i])
      }
    }
  }
  funded <- rep(FALSE, n)
  left <- budget
  for (i in n:1) {
    if (best[i + 1, left + 1] != best[i, left + 1]) {
      funded[i] <- TRUE
      left <- left - cost[i]
    }
  }
  list(benefit = best[n + 1, budget + 1], funded = which(funded), unspent = left)
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- max(2, round(300 * scale))
  cost <- round(runif(n, 5, 120))
  list(cost = cost, benefit = cost * rlnorm(n, 0.2, 0.4), budget = 3000)
}

independent <- FALSE
