big <- .Machine$integer.max

test_that("NA and NaN pass through the fast version, and stay apart", {
  on_each(expect_fast, function(x) list(x + 1, -x, x * 2L, x > 0, is.na(x), is.nan(x)), list(
    list(NA), list(NA_integer_), list(NA_real_), list(NaN), list(c(1, NA, NaN)),
    list(c(1:39, NA)), list(c(wave(98L), NA, NaN))
  ))
  expect_fast(function(x) list(x^0, 1^x, x & FALSE, x | TRUE), list(NA), list(NA_integer_))
})

test_that("whole doubles keep the sign of zero", {
  f <- function(a, b) c(1 / -a, 1 / (a * -b), 1 / (a - a), 1 / (-a %/% b), 1 / round(-a / 4))
  expect_same(f, list(0, 3), list(1, 2), list(0L, 3L), list(-0, 3), list(3, 0))
  expect_same(function(n) list(-(0:n) * 1, (0:n) * -1, -as.double(0:n)), list(3), list(40))
})

test_that("whole doubles round as doubles do, beyond 2^53", {
  grow <- function(n, k) {
    value <- 1
    for (i in seq_len(n)) value <- value * k + 1
    c(value, value %/% 7, value - 1)
  }
  expect_same(grow, list(5, 3), list(34, 3), list(41, 3), list(700, 3), list(3, big))
  expect_same(function(a) c(a * a * a + 1, a * a %% 1000, (a * a) %/% 3), list(7), list(2^31 - 1))
})

test_that("remainders are R's at the edges", {
  f <- function(x, y) c(x %% y, x %/% y)
  expect_same(
    f, list(NA_real_, 0), list(5e-324, -2), list(-1e-20, 1), list(1, 0.1), list(-5, Inf),
    list(1e20, 3), list(-7L, 2L), list(7L, 0L), times = 1L
  )
})

test_that("integer overflow gives NA and a warning", {
  f <- function(x, y) list(x + y, x - y, x * y)
  expect_same(f, list(1L, 2L), list(big, 1L), list(-big, 1L), list(46341L, 46341L))
  expect_same(f, list(c(1:99, big), 2L), list(c(1L, big), c(big, 0L)))
  expect_same(function(x) sum(x), list(c(big, 1L)), list(c(big, 1L, -5L)), list(rep(big, 100L)))
  expect_same(function(x) cumsum(x), list(c(big, 1L, -5L)), list(rep(1e8L, 40L)))
  expect_same(function(n) {
    product <- 1L
    for (i in seq_len(n)) product <- product * i
    product
  }, list(12L), list(13L), list(40L))
})

test_that("a value that is never used still warns", {
  expect_same(function(x) {
    x + .Machine$integer.max
    sqrt(-x)
    0
  }, list(1L), list(1:3), list(1:100))
  expect_same(function(x) log(x)[1L], list(c(1, -1)), list(c(1:99, -1)))
  expect_same(function(x) length(sqrt(x)), list(c(1, -1)), list(c(1:99, -1)))
  expect_same(function(x) any(sqrt(x) > 0), list(c(1:99, -1)))
  expect_same(function(x) ifelse(x > 0, sqrt(x), 0), list(wave(3L)), list(wave(100L)), list(-1))
  expect_same(function(x) sum(as.integer(x)[-1L]), list(c(1e10, 1:50)))
  expect_same(function(x, y) sqrt(x) + y, list(-(1:40), numeric()))
})

test_that("a variable has the type that R would have given it", {
  total <- function(x) {
    s <- 0L
    for (e in x) s <- s + e
    s
  }
  expect_fast(total, list(1:40), list(wave(40L)), list(c(TRUE, NA)), list(numeric()))
  expect_fast(function(k) if (k > 1) 1L else if (k > 0) 2.5 else TRUE, list(2), list(1), list(0))
  expect_same(function(k) {
    x <- if (k > 0) 7L else 7
    list(x %/% 2L, x / 2L, x * 1000000000L, c(x, 1L), -x, abs(x), max(x, 1L), is.integer(x))
  }, list(1), list(0))
  expect_same(function(k) {
    x <- if (k > 0) TRUE else 2L
    list((5:9)[x], x + x, -x, sum(x), rep(x, 2), c(x, NA))
  }, list(1), list(0))
})

test_that("the shorter operand is recycled", {
  f <- function(x, y) x * y + 1
  expect_adapts(f, list(wave(40L), c(1, -1)), list(1:3, wave(99L)))
  expect_same(
    f, list(1:6, 1:4), list(wave(40L), 1:3), list(numeric(), 1:3), list(NULL, 1),
    list(matrix(1:6, 2L), 1:2), list(matrix(1:6, 2L), 1:12), list(matrix(1:6, 2L), matrix(1:6, 3L)),
    list(matrix(2), 1:3), list(matrix(1:6, 2L), integer())
  )
})

test_that("attributes and other types are left to R", {
  expect_same(
    function(x) x * 2 + 1,
    list(c(a = 1, b = 2)), list(array(1:8, c(2L, 2L, 2L))), list(1i), list("a"), list(list(1)),
    list(matrix(1:4, 2L, dimnames = list(c("a", "b"), NULL))), list(structure(1, unit = "m"))
  )
  expect_same(function(x) x + 1, list(as.Date("2020-02-28")), list(factor("a")), strict = FALSE)
})

test_that("one function takes more kinds of input than it keeps versions for", {
  values <- list(TRUE, 2L, 2.5, -1, 1:3, wave(20L), matrix(1:4, 2L))
  calls <- unlist(lapply(values, function(x) lapply(values, function(y) list(x, y))), FALSE)
  on_each(expect_same, function(x, y) sum(x) - y, calls, times = 1L)
})

test_that("a vector that is as long as a column never leaves the fast version", {
  expect_fast(function(m, v) m - v, list(matrix(wave(100L), 20L), wave(20L)),
              list(matrix(wave(100L), 20L), wave(100L)))
  expect_same(function(m, v) m - v, list(matrix(0, 20L, 0L), wave(20L)))
})

test_that("a total that starts as one number becomes a vector", {
  expect_adapts(function(x) {
    total <- 0
    for (k in 1:3) total <- total + x * k
    total
  }, list(wave(40L)))
})
