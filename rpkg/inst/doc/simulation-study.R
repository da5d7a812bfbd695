## ---- include = FALSE-------------------------------------------------------------------------
knitr::opts_chunk$set(collapse = TRUE, comment = "#>", error = FALSE)
options(width = 96, keep.source = TRUE)

## ---------------------------------------------------------------------------------------------
library(rccjit)

coverage <- function(n, skew, times) {
  truth <- exp(skew^2 / 2)
  critical <- qt(0.975, n - 1)
  covers <- replicate(times, {
    x <- exp(skew * rnorm(n))
    abs(mean(x) - truth) < critical * sd(x) / sqrt(n)
  })
  mean(covers)
}

## ---------------------------------------------------------------------------------------------
jit_compare(coverage, 200, 1, 10000)
jit_explain(jit_compare)

## ---------------------------------------------------------------------------------------------
fast <- jit(coverage)
before <- set_threads(1)
set.seed(1)
fast(200, 1, 10000)
set_threads(before)
set.seed(1)
fast(200, 1, 10000)

## ---------------------------------------------------------------------------------------------
scenarios <- expand.grid(n = c(10, 50, 200), skew = c(0.5, 1, 1.5))
run_scenario <- jit(function(n, skew, seed) {
  set.seed(seed)
  coverage(n, skew, 20000)
})

cluster <- parallel::makeCluster(2)
parallel::clusterExport(cluster, "coverage", environment())
scenarios$coverage <- parallel::clusterMap(
  cluster, run_scenario, scenarios$n, scenarios$skew, seq_len(nrow(scenarios)), SIMPLIFY = TRUE
)
parallel::stopCluster(cluster)

xtabs(coverage ~ n + skew, scenarios)
identical(run_scenario(10, 0.5, 1L), scenarios$coverage[1])

