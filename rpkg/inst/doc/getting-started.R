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
starts <- as.double(1:1000)
identical(fast(starts), steps_from(starts))
fast <- jit(steps_from, when = "now")
head(fast(starts))
jit_explain(fast)[c("code", "mode")]
doubled <- jit(function(k, times) {
  for (i in seq_len(times)) k <- k * 2L
  k
})
doubled(1L, 10)
tryCatch(doubled(1L, 40), warning = conditionMessage)
walk <- function(n) {
  position <- 0
  for (i in seq_len(n)) position <- position + rnorm(1)
  position
}
set.seed(1)
walk(1000)
set.seed(1)
jit(walk)(1000)
total <- function(x) {
  label <- deparse(substitute(x))
  s <- 0
  for (value in x) s <- s + value^2
  setNames(s, label)
}
fast <- jit(total, when = "now")
fast(sqrt(1:100))
jit_explain(fast)[c("code", "mode")]
tryCatch(jit(total, strict = TRUE)(1:3), rcc_unsupported = conditionMessage)
