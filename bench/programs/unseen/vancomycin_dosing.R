# Bayesian estimates of each patient's clearance and volume, then the dose for a target trough.
conc <- function(t, doses, CL, V) {
  k <- CL / V
  total <- 0
  for (d in doses) {
    since <- t - d$time
    if (since <= 0) next
    total <- total + d$amt / d$dur / CL * (1 - exp(-k * min(since, d$dur))) *
      exp(-k * max(0, since - d$dur))
  }
  total
}

regimen <- function(amt, n) lapply(0:(n - 1), function(i) list(time = 12 * i, amt = amt, dur = 2))

map_objective <- function(eta, pt, pop) {
  CL <- pop$CL * (pt$crcl / 100) * exp(eta[1])
  V <- pop$V * pt$weight * exp(eta[2])
  pred <- sapply(pt$times, conc, doses = pt$doses, CL = CL, V = V)
  -sum(dnorm(pt$levels, pred, 0.5 + pop$cv * pred, log = TRUE)) + sum(eta^2 / pop$omega^2) / 2
}

f <- function(patients, pop, target) {
  out <- lapply(patients, function(pt) {
    fit <- optim(c(0, 0), map_objective, pt = pt, pop = pop, hessian = TRUE)
    CL <- pop$CL * (pt$crcl / 100) * exp(fit$par[1])
    V <- pop$V * pt$weight * exp(fit$par[2])
    dose <- tryCatch(
      uniroot(function(a) conc(120, regimen(a, 10), CL, V) - target, c(100, 3000))$root,
      error = function(e) NA_real_)
    c(CL = CL, V = V, se_CL = sqrt(solve(fit$hessian)[1, 1]), dose = 250 * round(dose / 250))
  })
  as.data.frame(do.call(rbind, out))
}

inputs <- function(scale) {
  set.seed(77)
  pop <- list(CL = 4.5, V = 0.7, omega = c(0.3, 0.2), cv = 0.1)
  patients <- lapply(seq_len(200 * scale), function(i) {
    pt <- list(crcl = runif(1, 30, 140), weight = rnorm(1, 78, 12), doses = regimen(1000, 6),
               times = c(3, 11.5, 35.5, 39, 59.5))
    CL <- pop$CL * pt$crcl / 100 * rlnorm(1, 0, 0.3)
    V <- pop$V * pt$weight * rlnorm(1, 0, 0.2)
    pt$levels <- round(sapply(pt$times, conc, pt$doses, CL, V) * rlnorm(5, 0, 0.1), 1)
    pt
  })
  list(patients = patients, pop = pop, target = 15)
}
