# A simulation study on one thread and on two, and the share of its time that the draws take.

study <- function(times, n) {
  replicate(times, {
    x <- rnorm(n)
    y <- exp(x / 2) + x^2
    c(median(y), mean(y) / sd(y))
  })
}
draws <- function(times, n) {
  total <- 0
  for (k in seq_len(times)) total <- total + rnorm(n)[n]
  total
}

best_time <- function(f, threads) {
  g <- rccjit::jit(f, strict = TRUE)
  rccjit::set_threads(threads)
  min(replicate(15, system.time(g(20000, 200))[["elapsed"]]))
}

from_seed <- function(f) {
  set.seed(1)
  f(2000, 200)
}
stopifnot(identical(from_seed(study), from_seed(rccjit::jit(study, strict = TRUE))))

one <- best_time(study, 1)
cat(sprintf("draws take %.0f%% of %.0f ms; two threads are %.2f times as fast as one\n",
            100 * best_time(draws, 1) / one, 1000 * one, one / best_time(study, 2)))
