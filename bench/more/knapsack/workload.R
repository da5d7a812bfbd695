# The 0/1 knapsack by dynamic programming over one row, which is walked backwards.
f <- function(weight, value, capacity) {
  best <- numeric(capacity + 1)
  for (i in seq_along(weight)) {
    for (room in capacity:weight[i]) {
      best[room + 1] <- max(best[room + 1], best[room + 1 - weight[i]] + value[i])
    }
  }
  best[capacity + 1]
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- round(800 * scale)
  list(weight = sample.int(200, n, replace = TRUE), value = runif(n, 1, 100), capacity = 15000)
}

independent <- FALSE
