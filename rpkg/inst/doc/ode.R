## ---- include = FALSE-------------------------------------------------------------------------
knitr::opts_chunk$set(collapse = TRUE, comment = "#>", error = FALSE)
options(width = 96, keep.source = TRUE)

## ---------------------------------------------------------------------------------------------
library(rccjit)

groups <- 16
parameters <- list(
  contacts = 1 / (1 + abs(outer(1:groups, 1:groups, "-"))), beta = 0.12, gamma = 0.2, waning = 0.002
)
start <- c(rep(0.999, groups), rep(0.001, groups))

derivatives <- function(time, state, parameters) {
  with(parameters, {
    n <- nrow(contacts)
    change <- numeric(2 * n)
    for (a in 1:n) {
      force <- 0
      for (b in 1:n) force <- force + beta * contacts[a, b] * state[n + b]
      force <- force * (1 + 0.2 * cos(2 * pi * time / 365))
      change[a] <- waning * (1 - state[a] - state[n + a]) - force * state[a]
      change[n + a] <- force * state[a] - gamma * state[n + a]
    }
    list(change)
  })
}

## ---------------------------------------------------------------------------------------------
solve_model <- function(start, parameters, years) {
  deSolve::ode(start, seq(0, 365 * years, by = 7), derivatives, parameters)
}
jit_compare(solve_model, start, parameters, 8)
jit_explain(jit_compare)

## ---------------------------------------------------------------------------------------------
runge_kutta <- function(state, parameters, days, h = 0.5) {
  infected <- numeric(days / h)
  for (step in seq_along(infected)) {
    time <- (step - 1) * h
    k1 <- derivatives(time, state, parameters)[[1]]
    k2 <- derivatives(time + h / 2, state + h / 2 * k1, parameters)[[1]]
    k3 <- derivatives(time + h / 2, state + h / 2 * k2, parameters)[[1]]
    k4 <- derivatives(time + h, state + h * k3, parameters)[[1]]
    state <- state + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
    infected[step] <- mean(state[-(1:groups)])
  }
  infected
}
jit_compare(runge_kutta, start, parameters, 250)

