# Fatigue damage of a stress record: rainflow cycle counting, Goodman correction and Miner's rule.
f <- function(stress, ultimate, sn_coef, sn_slope, endurance) {
  n <- length(stress)
  stack <- numeric(n)
  stack[1] <- stress[1]
  top <- 1
  cycles <- 0
  damage <- 0
  for (i in 2:n) {
    if (i < n && (stress[i] - stress[i - 1]) * (stress[i + 1] - stress[i]) >= 0) next
    top <- top + 1
    stack[top] <- stress[i]
    while (top >= 4) {
      inner <- abs(stack[top - 1] - stack[top - 2])
      if (inner > abs(stack[top] - stack[top - 1]) || inner > abs(stack[top - 2] - stack[top - 3])) break
      mid <- (stack[top - 1] + stack[top - 2]) / 2
      amp <- if (mid > 0) inner / 2 / (1 - mid / ultimate) else inner / 2
      if (amp > endurance) damage <- damage + amp^sn_slope / sn_coef
      cycles <- cycles + 1
      stack[top - 2] <- stack[top]
      top <- top - 2
    }
  }
  list(damage = damage, cycles = cycles, residue = stack[1:top])
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- max(10, round(4e5 * scale))
  list(stress = 40 + 50 * sin(seq_len(n) / 9) + rnorm(n, 0, 25),
       ultimate = 520, sn_coef = 2e12, sn_slope = 3.5, endurance = 20)
}

independent <- FALSE
