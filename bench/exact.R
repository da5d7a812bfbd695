# Looks for any difference between R and the vector maths of `math = "exact"`:
#
#   utils/run bench/exact.R [ARGUMENTS [NAME...]]
#
# Each function gets that many arguments, 1e9 unless told, shared evenly among its ranges. Those
# cover all that it takes, and the places where its routine has least to spare.
library(rccjit)

given <- commandArgs(trailingOnly = TRUE)
total <- if (length(given) > 0L) as.numeric(given[[1L]]) else 1e9
n <- 50000L
set_threads(1L)
set.seed(1L)

# runif() has 32 bits, so one more draw moves the whole grid.
between <- function(from, to) runif(n, from, to) + runif(1L) * (to - from) * 2^-32
two_to <- jit(function(k) exp(k * log(2)), math = "accurate", strict = TRUE)
sized <- function(from, to) two_to(between(from, to))
signed <- function(x) x * c(-1, 1)
near_one <- function(from, to) 1 + signed(sized(from, to))
# With an exponent that takes the logarithm of the power up to `most`.
with_exponent <- function(x, most) list(x, between(-most, most) / log(x))

angles <- alist(
  between(-7, 7), between(-0.9, 0.9), signed(sized(-60, 34)),
  round(sized(0, 24)) * pi / 2 + signed(sized(-45, -3)),
  (round(between(-512, 512)) + 0.5) * pi / 128 + between(-1e-4, 1e-4),
  c(between(-1e3, 1e3)[-(1:500)], signed(sized(-1074, 1023))[1:500])
)

# A function, and the expressions that draw its argument or a list of them.
cases <- list(
  exp = list(function(x) exp(x), alist(
    between(-750, 711), between(-20, 20), signed(sized(-60, 3)),
    (round(between(-2000, 2000)) + 0.5) * log(2) / 256 + between(-1e-5, 1e-5)
  )),
  log = list(function(x) log(x), alist(
    sized(-1074, 1023.9), between(0, 20), near_one(-52, -1), between(0.85, 1.15),
    between(0.995, 1.005)
  )),
  sin = list(function(x) sin(x), angles),
  cos = list(function(x) cos(x), angles),
  power = list(function(x, y) x^y, alist(
    list(between(0, 20), between(-10, 10)), with_exponent(sized(-1074, 1023), 750),
    with_exponent(near_one(-50, -1), 750), with_exponent(between(0.995, 1.005), 750),
    with_exponent(between(0.5, 2), 3), list(between(-9, 9), round(between(-60, 60))),
    list(round(between(-3000, 3000)), round(between(-3, 9)))
  )),
  raise = list(function(x, y) x^y, alist(
    list(between(0, 20), sample(-33:33, 1L) / 2), list(between(-9, 9), sample(-17:17, 1L)),
    list(sized(-1074, 1023), sample(-5:5, 1L) / 2), list(sized(-80, 80), sample(-33:33, 1L) / 2),
    list(round(sized(0, 20)), sample(1:16, 1L) / 2), list(between(0, 20), runif(1L, -9, 9))
  )),
  dnorm = list(function(x, mean, sd) dnorm(x, mean, sd), alist(
    list(between(-5.1, 5.1), 0, 1), list(between(-41, 41), 0, 1),
    list(between(-3, 3), between(-1, 1), between(0.5, 3)),
    list(signed(sized(-1074, 1023)), 0, sized(-1074, 1023))
  )),
  log_dnorm = list(function(x, mean, sd) dnorm(x, mean, sd, log = TRUE), alist(
    list(between(-41, 41), runif(1L), runif(1L, 0.1, 9)),
    list(between(-3, 3), between(-1, 1), between(0.5, 3)),
    list(signed(sized(-1074, 1023)), 0, sized(-1074, 1023))
  ))
)

count_differences <- function(f, draw, rounds) {
  g <- jit(f, math = "exact", strict = TRUE)
  sum(vapply(seq_len(rounds), function(round) {
    arguments <- eval(draw)
    if (!is.list(arguments)) arguments <- list(arguments)
    ours <- do.call(g, arguments)
    theirs <- do.call(f, arguments)
    if (round == rounds) stopifnot(identical(unique(jit_explain(g)$mode), "compiled"))
    if (identical(ours, theirs, num.eq = FALSE)) return(0)
    sum(!mapply(identical, ours, theirs, num.eq = FALSE))
  }, 0))
}

wrong <- vapply(if (length(given) > 1L) given[-1L] else names(cases), function(name) {
  draws <- cases[[name]][[2L]]
  rounds <- ceiling(total / n / length(draws))
  found <- sum(vapply(draws, count_differences, 0, f = cases[[name]][[1L]], rounds = rounds))
  cat(sprintf("%-10s %.3g arguments, %g differences\n", name, rounds * n * length(draws), found))
  found
}, 0)
quit(status = as.integer(any(wrong > 0)))
