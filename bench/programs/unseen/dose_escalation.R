# Compare operating characteristics of two phase I dose-finding designs by simulation.
three_plus_three <- function() structure(list(name = "3+3", max_n = 36), class = "tpt")
boin <- function(lo = 0.236, hi = 0.358) {
  structure(list(name = "BOIN", lo = lo, hi = hi, max_n = 30), class = "boin")
}

decide <- function(design, trial) UseMethod("decide")
decide.tpt <- function(design, trial) {
  d <- trial$dose
  if (trial$tox[d] >= 2) return("stop")
  if (trial$tox[d] == 1 && trial$n[d] == 3) "stay" else "up"
}
decide.boin <- function(design, trial) {
  d <- trial$dose
  y <- trial$tox[d]
  n <- trial$n[d]
  if (d == 1 && 1 - pbeta(0.3, y + 1, n - y + 1) > 0.95) return("stop")
  if (y / n <= design$lo) "up" else if (y / n >= design$hi) "down" else "stay"
}

update.trial <- function(object, dlt, ...) {
  object$n[object$dose] <- object$n[object$dose] + length(dlt)
  object$tox[object$dose] <- object$tox[object$dose] + sum(dlt)
  object
}
summary.trial <- function(object, ...) {
  ok <- which(object$n > 0 & object$tox / object$n < 1 / 3)
  c(mtd = if (length(ok)) max(ok) else 0, n = sum(object$n), dlt = sum(object$tox))
}

run_trial <- function(design, ptox) {
  K <- length(ptox)
  trial <- structure(list(dose = 1, n = rep(0, K), tox = rep(0, K)), class = "trial")
  while (sum(trial$n) < design$max_n) {
    trial <- update(trial, rbinom(3, 1, ptox[trial$dose]))
    action <- decide(design, trial)
    if (action == "stop") break
    trial$dose <- switch(action, up = min(K, trial$dose + 1), down = max(1, trial$dose - 1),
                         stay = trial$dose)
  }
  trial
}

f <- function(designs, ptox, nsim, seed) {
  set.seed(seed)
  res <- list()
  for (des in designs) {
    sims <- t(replicate(nsim, summary(run_trial(des, ptox))))
    res[[des$name]] <- list(selected = prop.table(table(factor(sims[, "mtd"], 0:length(ptox)))),
                            means = colMeans(sims[, c("n", "dlt")]))
  }
  res
}

inputs <- function(scale) {
  set.seed(33)
  list(designs = list(three_plus_three(), boin()), ptox = c(0.04, 0.1, 0.18, 0.3, 0.45, 0.6),
       nsim = round(2200 * scale), seed = 2024)
}
