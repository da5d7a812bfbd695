ulp <- .Machine$double.eps
vector_maths <- function(x) c(exp(x), log(abs(x)), sin(x), cos(x))

test_that("exact maths is identical to the interpreter's", {
  x <- wave(100003L)
  expect_fast(vector_maths, list(x))
  expect_fast(function(x) list(sum(x), mean(x), cumsum(x), prod(x / 5), x^3, x^0.5), list(abs(x)))
  expect_same(function(m) list(m %*% t(m), var(m[, 1]), rowMeans(m)), list(matrix(x[1:900], 30L)))
})

test_that("accurate maths keeps arithmetic, scalar calls and short vectors to the bit", {
  expect_fast(function(x) {
    total <- 0
    y <- numeric(length(x))
    for (i in seq_along(x)) total <- total + x[i] * 0.1
    for (i in seq_along(x)) y[i] <- exp(x[i]) + sin(x[i]) * log(abs(x[i]))
    list(total, y, x * 0.1 + x / 3)
  }, list(wave(100003L)), math = "accurate")
  expect_fast(vector_maths, list(wave(63L)), list(wave(3L)), math = "accurate")
})

test_that("accurate maths on long vectors is within 2 ulp", {
  edges <- c(NA, NaN, 0, -0, 1, 1e-310, 709.7, 710, -745, -746, 1e22, 1e308, pi)
  expect_fast(
    vector_maths, list(wave(64L)), list(wave(100003L) * 70), list(c(wave(90L), edges)),
    math = "accurate", tolerance = 2 * ulp
  )
  expect_same(vector_maths, list(c(wave(99L), Inf, -Inf)), math = "accurate", tolerance = 2 * ulp)
})

test_that("powers of long vectors are within 2 ulp, and exact where they can be", {
  edges <- c(NA, NaN, 0, -0, 1, -1, 1e-310, 1e-100, 1e100, 1e308, Inf)
  x <- c(wave(200L), exp(wave(200L) * 70), edges)
  exponents <- c(-17, -3, -1, -0.5, 0, 1 / 3, 0.5, 1, 1.5, 3, 16, 41, 1e300, Inf, NA)
  calls <- lapply(c(exponents, list(rep_len(exponents[-15L], length(x)))), function(y) list(x, y))
  on_each(expect_fast, function(x, y) x^y, calls, math = "accurate", tolerance = 2 * ulp)
  expect_fast(function(x, y) x^y, list(wave(63L)^2, 0.3), math = "accurate")

  whole <- expand.grid(x = c(-40:40, 0.5, 0.75), y = 0:9)
  powers <- function(x, y) list(x^y, x^3, x^9, (x^2)^0.5, (x^2)^1.5)
  expect_fast(powers, as.list(whole), math = "accurate")
  expect_fast(function(k) list(2^k, log10(10^(k %% 45 - 22))), list(-1080:1030), math = "accurate")
})

test_that("the normal density and distribution function are within 1e-14", {
  x <- c(wave(300L), wave(300L) * 4.2, NA, NaN, Inf, -Inf, 1e200, -37.51, -38.4)
  normal <- function(x, m, s) c(dnorm(x, m, s), dnorm(x, x / 3, s), pnorm(x, m, s), pnorm(-x))
  expect_same(
    normal, list(x, 0, 1), list(x, 0, 1e-200), list(x, 1, 0), list(x, 0, -1),
    math = "accurate", tolerance = 1e-14, times = 1L
  )
  expect_fast(normal, list(x[1:600], 2, 0.7), math = "accurate", tolerance = 1e-14)
  expect_fast(normal, list(x[301:363], 2, 0.7), math = "accurate")
  log_density <- function(x, m, s) dnorm(x, m, s, log = TRUE)
  expect_fast(log_density, list(x, 0.3, 0.2), list(x[1:40], x[41:80], 3), math = "accurate")
  expect_same(log_density, list(x, Inf, 1), list(x, 0, 0), math = "accurate", times = 1L)
})

test_that("equal elements give equal results, and exact results stay exact", {
  g <- jit(function(x) exp(x) + sin(x), strict = TRUE)
  for (value in wave(20L)) expect_length(unique(g(rep(value, 67L))), 1L)
  expect_fast(function(k) {
    list(log10(10^k), log2(2^k), exp(k * 0), log(k / k), cos(k - k), sqrt(k^2))
  }, list(rep(1:20, 5L)), math = "accurate")
})

test_that("accurate sums are carried in extended precision", {
  x <- wave(100003L)
  expect_fast(
    function(x) c(sum(x), mean(x), var(x)), list(x + 1e6), list(x + 0.5), list(abs(x) * 1e-100),
    math = "accurate", tolerance = 1e-13
  )
  expect_fast(function(x) sum(x), list(c(1e16, rep(1, 1000L), -1e16)), math = "accurate")
  expect_same(
    function(x) c(sum(x), mean(x)),
    list(c(x, Inf)), list(c(Inf, x, -Inf)), list(c(x, NA)),
    list(rep(c(1e308, -1e308), c(600L, 599L))),
    math = "accurate", tolerance = 1e-13, times = 1L
  )
})

test_that("matrix products are as accurate as a BLAS", {
  positive <- function(rows, columns) matrix(abs(wave(rows * columns)), rows, columns)
  expect_fast(
    function(a, b) a %*% b,
    list(positive(3L, 3L), positive(3L, 3L)), list(positive(67L, 45L), positive(45L, 131L)),
    list(positive(67L, 45L), 1:45), list(1:45, positive(45L, 7L)), list(1:40, 1:40),
    math = "accurate", tolerance = 1e-13
  )
  expect_same(
    function(a, b) a %*% b,
    list(replace(positive(20L, 20L), 7L, NA), matrix(0, 20L, 20L)), list(positive(2L, 3L), 1:2),
    list(positive(3L, 0L), positive(0L, 2L)), list(1:3, positive(1L, 4L)), list(1:3, 2),
    math = "accurate", tolerance = 1e-13, times = 1L
  )
})

test_that("fast maths is close, and keeps NA, warnings and errors", {
  x <- abs(wave(1003L))
  expect_fast(vector_maths, list(c(x, NA, NaN)), math = "fast", tolerance = 4 * ulp)
  expect_same(function(x) {
    total <- 0
    for (i in seq_along(x)) if (x[i] != 0) total <- total + sqrt(x[i]) * 0.1
    total
  }, list(x), list(c(x, NA)), list(c(x, -1)), list(c(x, Inf)), math = "fast", tolerance = 1e-12)
  expect_fast(function(x) list(is.na(x * 0), x - x, x == x), list(c(x, NA, Inf)), math = "fast")
})

test_that("totals whose terms cancel are R's own", {
  f <- function(x) c(sum(x), mean(x))
  g <- jit(f, strict = TRUE)
  centred <- sin(1:5000) - mean(sin(1:5000))
  for (x in list(c(1e16, rep(1, 1000), -1e16), centred)) {
    expect_identical(g(x), f(x))
    expect_identical(unique(jit_explain(g)$mode), "compiled")
  }
})

test_that("maths near zero has R's bits, whether or not this R uses a series there", {
  f <- function(x) {
    c(exp(x), expm1(x), log1p(x), sin(x), cos(x), tan(x), asin(x), atan(x), sinh(x), tanh(x))
  }
  tiny <- c(0, 10^seq(-17, -3, length.out = 20000L))
  expect_fast(f, list(c(tiny, -tiny)))
  expect_fast(f, list(c(-0, 1e-8, 2.5e-8, 1.8e-8, 2e-4, 2e-16)), math = "accurate")
})

test_that("the logistic function and its inverse have R's bits", {
  edges <- c(NA, NaN, Inf, -Inf, 0, -0, 1, 710, -746, 1e-320)
  expect_fast(function(x) plogis(x), list(c(wave(4000L)^3, edges)), list(matrix(1:40, 4L)))
  expect_fast(function(p) qlogis(p), list(c(wave(4000L)^2 / 100, NA, NaN, 0, 0.5, 1, 1e-320)))
  expect_same(function(p) qlogis(p), list(c(wave(40L)^2 / 100, edges)))
})
