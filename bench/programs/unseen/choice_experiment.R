# Fit a delay discounting rate to each participant's choices and summarise by group with purrr.
library(purrr)

models <- list(
  hyperbolic  = \(amount, delay, k) amount / (1 + k * delay),
  exponential = \(amount, delay, k) amount * exp(-k * delay)
)

neg_loglik <- function(log_k, trials, value_fn) {
  trials |>
    map_dbl(function(tr) {
      p_later <- plogis((value_fn(tr$later, tr$delay, exp(log_k)) - tr$now) / 5)
      log(max(if (tr$choice == "later") p_later else 1 - p_later, 1e-10))
    }) |>
    sum() * -1
}

fit_one <- function(person) {
  valid <- keep(person$trials, ~ .x$rt > 0.25)
  fits <- map(models, ~ optimize(neg_loglik, c(-8, 0), trials = valid, value_fn = .x))
  best <- names(which.min(map_dbl(fits, "objective")))
  list(id = person$id, group = person$group, best = best,
       log_k = pluck(fits, "hyperbolic", "minimum"),
       dropped = length(person$trials) - length(valid))
}

f <- function(people) {
  fits <- map(people, fit_one)
  split(fits, map_chr(fits, "group")) |>
    imap(function(g, name) {
      data.frame(group = name, n = length(g), mean_log_k = mean(map_dbl(g, "log_k")),
                 hyperbolic = mean(map_lgl(g, ~ .x$best == "hyperbolic")),
                 dropped = sum(map_int(g, "dropped")))
    }) |>
    reduce(rbind)
}

inputs <- function(scale) {
  set.seed(2011)
  people <- map(seq_len(110 * scale), function(id) {
    group <- sample(c("control", "smoker", "ex-smoker"), 1)
    k <- exp(rnorm(1, -4.5 + (group == "smoker"), 0.8))
    trials <- map(1:50, function(j) {
      tr <- list(now = sample(10:90, 1), later = 100, delay = sample(c(7, 30, 90, 180, 365), 1),
                 rt = rlnorm(1, 0, 0.8))
      tr$choice <- if (100 / (1 + k * tr$delay) + rlogis(1, 0, 5) > tr$now) "later" else "now"
      tr
    })
    list(id = id, group = group, trials = trials)
  })
  list(people = people)
}
