# Run a seasonal nutrient-phytoplankton-zooplankton model over a set of loading scenarios.
library(deSolve)

npz <- function(t, state, parms, temperature) {
  with(as.list(c(state, parms)), {
    q10 <- 2^((temperature(t %% 365) - 15) / 10)
    light <- 0.6 - 0.4 * cos(2 * pi * t / 365)
    uptake <- mu * q10 * light * N / (kN + N) * P
    grazing <- g * q10 * P^2 / (kP^2 + P^2) * Z
    dN <- load - flush * N - uptake + 0.3 * grazing + 0.5 * mP * P
    dP <- uptake - grazing - (mP + flush) * P
    dZ <- 0.4 * grazing - mZ * Z
    list(c(dN, dP, dZ), chl = 1.6 * P)
  })
}

f <- function(loads, parms, monthly_temp) {
  temperature <- approxfun(seq(0, 365, length.out = 12), monthly_temp, rule = 2)
  results <- NULL
  for (L in loads) {
    parms["load"] <- L
    out <- ode(y = c(N = 4, P = 0.3, Z = 0.1), times = 0:730, func = npz, parms = parms,
               temperature = temperature)
    yr2 <- as.data.frame(out)[366:731, ]
    results <- rbind(results, c(load = L, peak = max(yr2$chl),
                                peak_day = yr2$time[which.max(yr2$chl)] - 365,
                                bloom_days = sum(yr2$chl > 2), mean_Z = mean(yr2$Z)))
  }
  results
}

inputs <- function(scale) {
  set.seed(3)
  list(loads = sort(runif(round(12 * scale), 0.02, 0.2)),
       parms = c(mu = 1.1, kN = 0.6, g = 0.7, kP = 1, mP = 0.06, mZ = 0.09,
                 flush = 0.02, load = 0),
       monthly_temp = c(4, 4, 6, 10, 15, 19, 22, 21, 16, 11, 7, 4))
}
