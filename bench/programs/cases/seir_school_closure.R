# Solves a two-age-group SEIR model with deSolve over a grid of school closure scenarios.
library(deSolve)

seir <- function(time, state, parameters) {
  with(as.list(c(state, parameters)), {
    closed <- plogis(time - start) * plogis(start + duration - time)
    c_kids <- 12 * (1 - effect * closed)
    force_1 <- q * (c_kids * i1 / n1 + 5 * i2 / n2)
    force_2 <- q * (1.25 * i1 / n1 + 8 * i2 / n2)
    ds1 <- -force_1 * s1
    ds2 <- -force_2 * s2
    de1 <- force_1 * s1 - sigma * e1
    de2 <- force_2 * s2 - sigma * e2
    di1 <- sigma * e1 - gamma * i1
    di2 <- sigma * e2 - gamma * i2
    list(c(ds1, ds2, de1, de2, di1, di2), incidence = sigma * (e1 + e2))
  })
}

f <- function(scenarios, base, days = 200) {
  init <- c(s1 = base[["n1"]] - 10, s2 = base[["n2"]], e1 = 0, e2 = 0, i1 = 10, i2 = 0)
  rows <- purrr::map(seq_len(nrow(scenarios)), function(k) {
    parameters <- c(base, unlist(scenarios[k, ]))
    out <- as.data.frame(ode(y = init, times = 0:days, func = seir, parms = parameters))
    data.frame(
      peak_day = out$time[which.max(out$incidence)],
      peak = max(out$incidence),
      attack_kids = 1 - tail(out$s1, 1) / base[["n1"]],
      attack_adults = 1 - tail(out$s2, 1) / base[["n2"]]
    )
  })
  cbind(scenarios, do.call(rbind, rows))
}

inputs <- function(scale) {
  set.seed(501)
  n <- ceiling(18 * scale)
  list(scenarios = data.frame(start = sample(15:60, n, TRUE), effect = runif(n, 0.3, 0.8),
                              duration = sample(c(14, 28, 56), n, TRUE)),
       base = c(q = 0.04, sigma = 1 / 2, gamma = 1 / 4, n1 = 2e4, n2 = 8e4))
}
