# Maths that runs in SIMD lanes and has R's own bits. A few lanes in a hundred are doubtful, so a
# wrong margin shows only among many thousands of numbers.

edges <- c(NA, NaN, 0, -0, 1, -1, 1e-310, 1e-200, 709.7, 710, -709, -745, -747, 1e22, 1e308, pi)
many <- wave(100003L)
sizes <- 2^(many * 100)
near_one <- 1 + sign(many) * 2^(-abs(rev(many)) * 3)

has_exact_lanes <- function() module_of("int has(void) { return rcc_has_exact_lanes; }")$has() == 1L

skip_without_exact_lanes <- function() {
  flags <- if (file.exists("/proc/cpuinfo")) readLines("/proc/cpuinfo", 40L)
  skip_if_not(any(grepl("\\bavx2\\b", flags)) && R.version$os == "linux-gnu", "no exact lanes")
}

test_that("exp, log, sin and cos have R's bits over their whole range", {
  expect_fast(
    function(x) exp(x), list(many), list(many * 75), list(many / sizes),
    list(c(edges, Inf, -Inf, edges))
  )
  expect_fast(
    function(x) log(x), list(abs(many)), list(sizes), list(near_one), list(c(abs(edges), Inf, -0))
  )
  expect_fast(
    function(x) c(sin(x), cos(x)), list(many), list(many / 12), list(sizes^0.04),
    list(seq(-5000, 5000) * pi / 2), list(c(edges, edges))
  )
})

test_that("powers have R's bits, and follow R's own rules", {
  special <- expand.grid(x = c(edges, -2, Inf), y = c(edges, 2, 3, -3, 0.5, 1e60, Inf, -Inf))
  special <- special[!(is.na(special$x) & is.na(special$y)), ]
  expect_fast(
    function(x, y) x^y, list(abs(many), rev(many)), list(many, round(rev(many) * 4)),
    list(sizes, rev(many) * 75 / log(sizes)), list(near_one, many * 75 / log(near_one)),
    as.list(special), as.list(expand.grid(x = -3000:3000 + 0, y = 4:6 + 0))
  )
  x <- c(many[1:9000], abs(many[1:9000]), sizes[1:9000], sizes[1:9000]^0.05, edges, Inf)
  exponents <- c(-17, -16, -3, -1.5, -1, -0.5, 0, 1 / 3, 0.5, 1, 2, 2.5, 3, 16, 41, 1e300, Inf)
  on_each(expect_fast, function(x, y) x^y, lapply(exponents, function(y) list(x, y)))
})

test_that("the normal density has R's bits in the middle, the tails and beyond", {
  x <- c(many / 2, many * 4.2, edges, Inf, -Inf, -5, 5)
  deviations <- rep_len(abs(many), length(x))
  for (f in c(function(x, m, s) dnorm(x, m, s), function(x, m, s) dnorm(x, m, s, log = TRUE))) {
    expect_fast(f, list(x, 0, 1), list(x, 0.3, 1.7), list(x, 1, deviations), list(0.5, many, 2))
    expect_fast(f, list(x * 1e-305, 0, 1e-305), list(many, 0, Inf), list(many, -Inf, 1))
    expect_same(
      f, list(x, 1, 0), list(x, 0, -1), list(x, Inf, Inf), list(many[1:99], 0, many[1:99]),
      times = 1L
    )
  }
})

test_that("equal numbers give equal results, wherever they stand", {
  expect_fast(function(x) {
    whole <- exp(x) + log(x) * x^1.3
    for (i in seq_along(x)) if (whole[i] != exp(x[i]) + log(x[i]) * x[i]^1.3) return(i)
    which(exp(x) == exp(max(x)))
  }, list(abs(many)), list(abs(wave(13L))), list(abs(wave(37L))))
})

test_that("maths on scalars runs in lanes with R's bits, in every mode", {
  skip_without_exact_lanes()
  expect_true(has_exact_lanes())
  plain <- function(x) {
    y <- numeric(length(x))
    for (i in seq_along(x)) y[i] <- exp(x[i]) + sin(x[i]) * cos(x[i])
    y
  }
  widened <- function(x) {
    vapply(x, function(v) {
      k <- 0
      while (v > 0.1 && k < 9) {
        v <- log(1 + v^(k / 3)) * dnorm(v / 9) * 3
        k <- k + 1
      }
      v
    }, 0)
  }
  for (math in c("exact", "accurate")) {
    for (f in c(plain, widened)) {
      g <- jit(f, strict = TRUE, math = math)
      expect_true(is_same(g(many), f(many)))
      expect_true(any(jit_explain(g)$simd))
      expect_match(jit_inspect(g, "asm"), "rcc_simd_(exp|log)_x[48]", all = FALSE)
    }
  }
})

test_that("whole powers are R's, though some versions multiply them out", {
  x <- wave(3000L) * 1.3
  expect_fast(function(x) lapply(-17:17, function(y) x^(y + 0)), list(x))
  expect_fast(function(x, y) x^y, list(x, rep_len(c(3, 4, 5, -1, 2), 3000L)))
})
