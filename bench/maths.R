# Error and speed of the vector maths: utils/run bench/maths.R
#
# Each function is tried on a million arguments from its whole range, and a million from the part
# that programs mostly use, which are also the ones timed. `ulp` is the largest distance from R's
# own result under `math = "accurate"`, in units of its last place; `true_ulp` is that from the C
# library's long double one. exact.R checks that "exact" has no such distance.
library(rccjit)

here <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
native <- load_module(file.path(here, "maths.c"))
set_threads(1L)
set.seed(1L)
n <- 1000000L

signed <- function(x) x * sample(c(-1, 1), n, replace = TRUE)
any_size <- function() 2^runif(n, -1074, 1024)
near_one <- function() 1 + signed(2^runif(n, -52, -1))
# An exponent that takes `x` anywhere from underflow to overflow.
with_exponent <- function(x) list(x, runif(n, -746, 710) / log(x))
one <- function(x) list(x, 0)
angles <- function() {
  one(signed(sample(c(any_size(), runif(n, 0, 1e6), round(runif(n, 0, 1e6)) * pi / 2), n)))
}
raised_to <- function(y) {
  widest <- 2^(runif(n, -1074, 1024) / abs(y))
  list(function(x, y) x^y, 5L, list(runif(n, 0, 20), y), list(widest, y))
}

# The expression, its number in maths.c, the usual arguments, and those of the whole range.
cases <- list(
  exp = list(
    function(x, y) exp(x), 0L, one(runif(n, -20, 20)),
    one(sample(c(runif(n, -750, 711), signed(2^runif(n, -60, 3))), n))
  ),
  log = list(
    function(x, y) log(x), 1L, one(runif(n, 0, 20)), one(sample(c(any_size(), near_one()), n))
  ),
  `log near 1` = list(function(x, y) log(x), 1L, one(runif(n, 0.95, 1.05)), one(near_one())),
  sin = list(function(x, y) sin(x), 2L, one(runif(n, -10, 10)), angles()),
  cos = list(function(x, y) cos(x), 3L, one(runif(n, -10, 10)), angles()),
  `x^y` = list(
    function(x, y) x^y, 4L, list(runif(n, 0, 20), runif(n, -10, 10)),
    with_exponent(sample(c(any_size(), near_one(), runif(n, 0.5, 2)), n))
  ),
  `x^3` = raised_to(3),
  `x^-1.5` = raised_to(-1.5),
  pnorm = list(function(x, y) pnorm(x), 6L, one(rnorm(n)), one(runif(n, -39, 9))),
  dnorm = list(function(x, y) dnorm(x), 7L, one(rnorm(n)), one(runif(n, -39, 39)))
)

ulp_of <- function(x) 2^pmax(floor(log2(abs(x))) - 52, -1074)

errors <- function(f, g, number, given) {
  ours <- do.call(g, given)
  theirs <- do.call(f, given)
  stopifnot(identical(ours[!is.finite(theirs)], theirs[!is.finite(theirs)]))
  counts <- is.finite(theirs) & theirs != 0
  gap <- abs(ours - theirs)
  true_gap <- native$gap(ours, given[[1L]], rep_len(given[[2L]], n), number)
  c(
    ulp = max((gap / ulp_of(theirs))[is.finite(theirs)]),
    relative = max((gap / abs(theirs))[counts]),
    true_ulp = max((true_gap / ulp_of(theirs))[abs(theirs) > 1e-290 & counts])
  )
}

# Nanoseconds for each element. The vector fits the cache, but is too long for the CPU to learn its
# branches by heart.
times_of <- function(number, given) {
  size <- 50000L
  passes <- 20L
  x <- head(given[[1L]], size)
  y <- rep_len(given[[2L]], size)
  ways <- c(scalar_ns = 0L, exact_ns = 1L, accurate_ns = 2L)
  seconds <- replicate(20L, vapply(ways, function(way) {
    start <- native$cpu_seconds()
    native$sweep(x, x, y, number, way, passes)
    native$cpu_seconds() - start
  }, 0))
  apply(seconds, 1L, min) * 1e9 / (passes * size)
}

rows <- lapply(cases, function(case) {
  f <- case[[1L]]
  g <- jit(f, strict = TRUE, math = "accurate")
  worst <- pmax(errors(f, g, case[[2L]], case[[3L]]), errors(f, g, case[[2L]], case[[4L]]))
  times <- times_of(case[[2L]], case[[3L]])
  c(worst, times, exact = times[[1L]] / times[[2L]], accurate = times[[1L]] / times[[3L]])
})
print(signif(do.call(rbind, rows), 3L), width = 100L)
