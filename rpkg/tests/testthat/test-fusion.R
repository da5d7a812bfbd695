# Fused loops, and the two forms of a compensated sum.

test_that("loops over vectors of one length become one, and their temporaries go", {
  pull <- function(x, y, m) {
    out <- matrix(0, length(x), 2)
    for (i in seq_along(x)) {
      r2 <- (x - x[i])^2 + (y - y[i])^2 + (x * y)^2 + 0.01
      w <- m / (r2 * sqrt(r2))
      out[i, ] <- c(sum(w * x), sum(w * y))
    }
    out
  }
  code <- c_code_of(pull, wave(41L), exp(wave(41L)), wave(41L) + 20)
  expect_false(grepl("r2_1 = rcc_reserve", code))
  expect_match(code, "rcc_sum_four\\([^\n]*\n([^\n{}]*\n)*[^\n]*rcc_sum_four\\(")
  calls <- lapply(17:21, function(n) list(wave(n) + 11, exp(wave(n)), wave(n) + 20))
  calls <- c(calls, list(list(c(NA, wave(20L)), wave(21L), 1:21), list(wave(20L), 1:20, 1:19)))
  on_each(expect_same, pull, calls, times = 1L, math = "accurate", tolerance = 1e-13)
})

test_that("a loop does not pass what it depends on, or what it would change", {
  on_each(expect_same, function(x, y) {
    out <- numeric(3)
    for (i in 1:3) {
      a <- sqrt(x + i) / (y + 30)
      total <- sum(a * a)
      b <- (a - total) / (a + rev(a) + 1)
      a[] <- b * b
      out[i] <- sum(a * x) + sum(b * y) + sum(b / a) + sum(y * y)
    }
    out
  }, list(list(wave(30L) + 10, wave(30L)), list(wave(30L), wave(30L))),
  times = 1L, math = "accurate", tolerance = 1e-12)
})

test_that("long sums of one length share a pass, and their threads", {
  local_threads(2L)
  moments <- function(x, y) c(sum(x * y), sum(x^2), sum(exp(y)), mean(y + 1))
  code <- c_code_of(moments, wave(40L), wave(40L), math = "accurate")
  expect_identical(lengths(gregexpr("rcc_reduce\\(", code)), 1L)
  expect_fast(moments, list(wave(100003L), wave(100003L) / 3), list(c(Inf, wave(40L)), wave(41L)),
              math = "accurate", tolerance = 1e-13)
})

test_that("sums along rows are chains in the lanes of the loop around them", {
  by_row <- function(m) apply(m, 1, function(row) c(mean(row), sum((row - 1)^2)))
  m <- matrix(wave(37L * 23L), 37L)
  expect_match(c_code_of(by_row, m), "rcc_sum_one.*rcc_sum_size")
  expect_false(grepl("rcc_sum_four", c_code_of(by_row, m)))
  expect_match(c_code_of(function(m) apply(m, 2, sum), m), "rcc_sum_four")
  m[3L, 1:3] <- c(1e17, 1, -1e17)
  m[9L, 5L] <- NA
  m[20L, 7L] <- -Inf
  expect_fast(by_row, list(m), list(m[1:3, ]), math = "accurate", tolerance = 1e-13)
  expect_fast(by_row, list(matrix(0.1, 19L, 30L)), math = "accurate")
})

test_that("a product with a vector needs no transposed copy, and keeps what is missing", {
  products <- function(m, down, across) {
    turned <- t(m)
    c(turned %*% down, m %*% across, down %*% m, across %*% turned, crossprod(m, down))
  }
  with_size <- function(n, k, first = 1) {
    list(matrix(c(first, wave(n * k - 1L)), n), c(0, wave(n - 1L)), c(0, wave(k - 1L)))
  }
  code <- c_code_of(function(m, y) t(m) %*% y, diag(20), wave(20L), math = "accurate")
  expect_false(grepl("rcc_foreach", code))
  calls <- list(with_size(70L, 64L), with_size(19L, 21L), with_size(30L, 18L, Inf),
                with_size(23L, 19L, NA), list(matrix(1:380, 20L), 1:20, 1:19))
  on_each(expect_fast, products, calls, math = "accurate", tolerance = 1e-11)
})

test_that("a filter has R's elements at every edge of a block", {
  f <- function(x, cut) {
    keep <- x > cut
    y <- x
    y[keep] <- x[keep] * 2
    list(which(keep), sum(x[keep]), y, mean(c(x, NA), na.rm = TRUE))
  }
  expect_in_ir("rcc_select_positions", f, wave(1024L), 0)
  calls <- Map(list, lapply(c(1024L, 1025L, 2055L, 33L, 39L), wave), c(0, -99, 9, 99, 0))
  on_each(expect_fast, f, calls)
})

test_that("a mask that has changed is gone through again", {
  expect_fast(function(x) {
    keep <- x > 0
    keep[1] <- TRUE
    first <- x[keep]
    keep[2] <- !keep[2]
    second <- x[keep]
    large <- x > 5
    third <- x[large]
    x[3] <- 99
    list(first, second, third, x[large], x[x > 5])
  }, list(wave(100L)))
})

test_that("scans share a pass with each other and with what reads them", {
  f <- function(x) {
    level <- cumsum(x)
    cummax(level) - level
  }
  expect_length(grep("rcc_reserve", c_code_of(f, wave(100L))), 1L)
  expect_fast(f, list(wave(100L)), list(replace(wave(100L), 50L, NA)))
})

test_that("sums of rows and of columns do not store the expression", {
  f <- function(m, v) colSums(abs(m - v)) + rowMeans(t(m) * 2)
  expect_length(grep("rcc_reserve", c_code_of(f, matrix(wave(600L), 6L), wave(6L))), 1L)
  for (rows in c(6L, 40L, 600L)) expect_fast(f, list(matrix(wave(1200L), rows), wave(rows)))
})
