# Yearly cost of replacing pumps at a fixed age or on failure, simulated for several replacement ages.
f <- function(ages, n_pumps, shape, life, horizon, n_sim) {
  cost <- matrix(0, n_sim, length(ages))
  for (a in seq_along(ages)) {
    for (s in 1:n_sim) {
      lifetime <- rweibull(n_pumps, shape, life)
      due <- pmin(lifetime, ages[a])
      total <- 0
      while (min(due) < horizon) {
        k <- which.min(due)
        now <- due[k]
        if (lifetime[k] < ages[a]) {
          downtime <- rlnorm(1, log(0.02), 0.6)
          bill <- 9000 + 250000 * downtime
        } else {
          downtime <- 0.003
          bill <- 3000
        }
        total <- total + bill * exp(-0.04 * now)
        lifetime[k] <- rweibull(1, shape, life)
        due[k] <- now + downtime + min(lifetime[k], ages[a])
      }
      cost[s, a] <- total / horizon
    }
  }
  list(mean = colMeans(cost), sd = apply(cost, 2, sd), best_age = ages[which.min(colMeans(cost))])
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  list(ages = c(1.5, 2, 3, 4, 6), n_pumps = 8, shape = 2.5, life = 5, horizon = 25,
       n_sim = max(3, round(160 * scale)))
}

independent <- FALSE
