# Sums, means and variances have the bits of R's long double, by whichever method they are computed.

# Terms that are hard in different ways. Few digits make ties, and a wide range makes roundings.
term_makers <- list(
  positive = function(n) stats::rexp(n),
  mixed = function(n) stats::rnorm(n),
  drifting = function(n) stats::rnorm(n, -0.3),
  offset = function(n) stats::rnorm(n, 1000),
  wide = function(n) exp(stats::rnorm(n, 0, 6)),
  ties = function(n) c(2^20, pick(c(-3:9, 2^44), n - 1L) * 2^-44),
  cancelling = function(n) sample(c(1e17, -1e17, stats::rnorm(n - 2L))),
  tiny = function(n) stats::rexp(n) * 1e-307,
  huge = function(n) stats::runif(n) * 1.7e308 / n * 2
)

test_that("short totals in a loop are R's, down columns and along rows", {
  set.seed(1L)
  totals <- function(v) c(sum(v), sum(v * v), mean(v), mean(abs(v)))
  for (width in c(3L, 11L, 60L)) {
    rows <- lapply(term_makers, function(make) t(replicate(1500L, make(width))))
    calls <- lapply(rows, list)
    on_each(expect_fast, function(m) list(apply(m, 1L, totals), apply(t(m), 2L, totals)), calls)
    on_each(expect_fast, function(m) {
      list(colMeans(t(m)), rowMeans(m), rowMeans(m, na.rm = TRUE), colSums(t(m)), rowSums(m))
    }, calls[names(calls) != "huge"])
    on_each(expect_fast, function(m) list(apply(m, 1L, var), apply(t(m), 2L, sd)),
            calls[names(calls) != "huge"])
  }
})

test_that("the test of a compensated sum is needed", {
  set.seed(1L)
  m <- t(replicate(5000L, term_makers$wide(60L)))
  f <- function(m) apply(m, 1L, sum)
  expect_match(c_code_of(f, m), "rcc_sum_is_sure")
  expect_fast(f, list(m))
  expect_false(identical(jit(f, math = "accurate")(m), f(m)))
})

test_that("long totals are R's, stored or computed, on any number of threads", {
  set.seed(2L)
  vectors <- do.call(c, lapply(c(17L, 130L, 999L, 5000L, 70001L), function(n) {
    lapply(term_makers, function(make) list(make(n)))
  }))
  stored <- function(x) c(+sum(x), +sum(-x), sum(x[-1L]), mean(x), mean(x > 0), mean(x * 3))
  together <- function(x) c(sum(x), sum(x * 0.7), sum(1 - x))
  expect_identical(lengths(gregexpr("for (", c_code_of(together, wave(99L)), fixed = TRUE)), 1L)
  on_each(expect_fast, together, vectors)
  computed <- function(x) c(sum(sqrt(abs(x))), mean(sqrt(abs(x))))
  expect_match(c_code_of(stored, wave(99L)), "rcc_add_terms")
  on_each(expect_fast, stored, vectors)
  for (threads in 1:2) {
    local_threads(threads)
    on_each(expect_fast, computed, vectors)
  }
})

test_that("every prefix of a long sum is R's, to the last of its 64 digits", {
  set.seed(3L)
  # Taking the total away again leaves the digits that a double would not show.
  lowest <- function(x, ends) sapply(ends, function(k) sum(c(x[1:k], -sum(x[1:k]))))
  calls <- lapply(term_makers[1:6], function(make) list(make(20000L), seq(500L, 20000L, 97L)))
  on_each(expect_fast, lowest, calls)
})

test_that("the terms of a long sum are computed on threads", {
  local_threads(2L)
  g <- jit(function(x) sum(exp(sin(x))), strict = TRUE)
  x <- wave(2000000L)
  expect_identical(g(x), sum(exp(sin(x))))
  expect_true(any(jit_explain(g)$threads))
})

test_that("variances and correlations are R's", {
  set.seed(4L)
  spreads <- function(x, y) c(var(x), sd(y), var(x, y), cov(y, x), cor(x, y), var(x, na.rm = TRUE))
  for (n in c(5L, 40L, 3000L)) {
    calls <- lapply(rep(term_makers[1:7], 6L), function(make) list(make(n), stats::rnorm(n)))
    on_each(expect_fast, spreads, c(calls, list(list(sample(n), sample(n)))))
  }
})

test_that("what is not finite gives R's total", {
  special <- list(NA, NaN, Inf, c(Inf, -Inf), c(1.7e308, 1.7e308), c(2^965, .Machine$double.xmax))
  calls <- lapply(special, function(odd) list(cbind(c(numeric(30L), odd), -0)))
  totals <- function(m) list(apply(m, 2L, sum), apply(m, 2L, mean), sum(m), mean(m))
  on_each(expect_fast, totals, calls)
})

test_that("a version for short sums is right for long ones", {
  set.seed(5L)
  expect_fast(function(m) apply(m, 2L, function(v) c(sum(v), mean(v), var(v))),
              list(matrix(stats::rexp(600L), 30L)), list(matrix(stats::rexp(2e5), 1e4)))
})

test_that("a sum whose length nothing foretells has R's bits, short or long", {
  f <- function(x, cuts) vapply(cuts, function(cut) sum(x[x > cut]), 0)
  expect_fast(f, list(wave(3000L), c(seq(-10, 10, 0.05), seq(9.9, 10, 0.001))))
})
