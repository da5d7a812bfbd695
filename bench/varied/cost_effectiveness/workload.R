# Bootstrap of a trial's incremental costs and QALYs, and the cost-effectiveness acceptability curve.
f <- function(cost, qaly, arm, B, wtp) {
  new <- which(arm == 1)
  old <- which(arm == 0)
  boot <- replicate(B, {
    i <- sample(new, replace = TRUE)
    j <- sample(old, replace = TRUE)
    c(mean(cost[i]) - mean(cost[j]), mean(qaly[i]) - mean(qaly[j]))
  })
  ceac <- sapply(wtp, function(k) mean(k * boot[2, ] - boot[1, ] > 0))
  list(icer = mean(boot[1, ]) / mean(boot[2, ]),
       cost_ci = quantile(boot[1, ], c(0.025, 0.975), names = FALSE),
       ceac = ceac)
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  arm <- rbinom(300, 1, 0.5)
  list(cost = rgamma(300, 2, 1 / 2000) + 1500 * arm, qaly = rbeta(300, 6 + 2 * arm, 3), arm = arm,
       B = max(5, round(600 * scale)), wtp = seq(0, 1e5, by = 2500))
}

independent <- FALSE
