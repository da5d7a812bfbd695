## ---- include = FALSE-------------------------------------------------------------------------
knitr::opts_chunk$set(collapse = TRUE, comment = "#>", error = FALSE)
options(width = 96, keep.source = TRUE)

## ---------------------------------------------------------------------------------------------
library(rccjit)

steps_from <- function(starts) {
  steps <- integer(length(starts))
  for (i in seq_along(starts)) {
    n <- starts[i]
    while (n != 1) {
      n <- if (n %% 2 == 0) n / 2 else 3 * n + 1
      steps[i] <- steps[i] + 1L
    }
  }
  steps
}
fast <- jit(steps_from)
fast(c(6, 7, 27))

## ---------------------------------------------------------------------------------------------
starts <- as.double(1:20000)
jit_compare(steps_from, starts)

## ---------------------------------------------------------------------------------------------
longest <- function(starts) {
  steps <- steps_from(starts)
  trend <- lm(steps ~ poly(log(starts), 3))
  c(longest = max(steps), spread = sigma(trend))
}
fast <- jit(longest)
fast(as.double(1:5e5))
jit_explain(fast)

## ---------------------------------------------------------------------------------------------
set.seed(1)
with_jit({
  walk <- numeric(1e6)
  for (t in 2:1e6) walk[t] <- 0.9 * walk[t - 1] + rnorm(1)
})
sd(walk)

## ---------------------------------------------------------------------------------------------
undo <- jit_all(environment())
is_jitted(steps_from)
undo()

## ---------------------------------------------------------------------------------------------
doubled <- jit(function(k, times) {
  for (i in seq_len(times)) k <- k * 2L
  k
})
doubled(1L, 10)
doubled(1L, 40)

