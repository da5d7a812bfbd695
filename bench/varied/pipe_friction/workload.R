# Head loss in each pipe of a water network; the Colebrook equation is solved by iteration.
colebrook <- function(re, rel_rough, tol = 1e-10) {
  if (re < 2300) return(64 / re)
  fr <- 0.02
  iter <- 0
  repeat {
    fr_new <- 1 / (-2 * log10(rel_rough / 3.7 + 2.51 / (re * sqrt(fr))))^2
    iter <- iter + 1
    if (abs(fr_new - fr) < tol || iter >= 50) break
    fr <- fr_new
  }
  fr_new
}

f <- function(flow, diameter, len, roughness, viscosity) {
  loss <- numeric(length(flow))
  for (i in seq_along(flow)) {
    if (flow[i] == 0) next
    v <- abs(flow[i]) / (pi * diameter[i]^2 / 4)
    fr <- colebrook(v * diameter[i] / viscosity, roughness[i] / diameter[i])
    loss[i] <- sign(flow[i]) * fr * len[i] / diameter[i] * v^2 / (2 * 9.81)
  }
  loss
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- max(2, round(2.4e4 * scale))
  list(flow = rlnorm(n, -5, 1.5) * sample(c(-1, 0, 1), n, replace = TRUE, prob = c(0.3, 0.05, 0.65)),
       diameter = sample(c(0.1, 0.15, 0.2, 0.3, 0.45), n, replace = TRUE),
       len = runif(n, 20, 600), roughness = runif(n, 1e-5, 1e-3), viscosity = 1.004e-6)
}

independent <- TRUE
