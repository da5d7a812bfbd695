spiral <- function(n) complex(real = wave(n) / 4, imaginary = rev(wave(n)) / 7 + 0.1)
extremes <- local({
  parts <- c(0, -0, 1, -2.5, Inf, -Inf, 1e308, 1e-310)
  complex(real = rep(parts, each = 8L), imaginary = parts)
})

test_that("complex arithmetic has R's bits", {
  uses <- alist(
    list(x + y, x - y, x * y, x / y, -x, 2L * x, x / 3, x + 1i, x == y, x != 1),
    list(x^2, x^-3L, x^0, x^1, x^length(x)), list(x^y, 2^x), list(exp(x), sqrt(x), log(x), sin(x)),
    list(Re(x), Im(x), Mod(x), Arg(x), Conj(x), abs(x), is.na(x), is.finite(x), Mod(x) > 1),
    list(sum(x), c(x, 1L), rev(x), x[2L], is.complex(x), as.complex(Re(x)), complex(3L)),
    list(complex(real = Im(x), imaginary = 2L), complex(modulus = 2, argument = Re(x)))
  )
  expect_uses(uses, list(list(spiral(40L), rev(spiral(40L))), list(spiral(3L), 2 - 1i)), list(
    list(extremes, rep(extremes[c(1L, 13L, 23L, 64L)], 16L)), list(complex(), 1i),
    list(c(NA, spiral(2L)), 1i), list(spiral(40L), NA_real_)
  ))
})

test_that("quotients have R's bits on both sides of the range that is divided in line", {
  set.seed(1L)
  sizes <- c(0, 0, 1, 1, 2^c(-1060, -600, -201, -200, -199, -53, 199, 200, 201, 600, 1023))
  parts <- function(n = 1e5) pick(sizes, n) * pick(c(-1, 1), n) * pick(c(1, 1, runif(5L, 1, 2)), n)
  numbers <- replicate(2L, complex(real = parts(), imaginary = parts()), simplify = FALSE)
  expect_fast(function(x, y) x / y, numbers, list(spiral(999L), rev(spiral(999L))))
})

test_that("the modulus of a number that may be real is R's", {
  f <- function(x, turns) {
    if (turns) x <- x * 1i
    list(Mod(x), abs(x), abs(x) < 2)
  }
  reals <- list(-2, -0, NA_real_, NaN, -Inf, 1e308, -5e-324, -3L, NA, c(wave(40L), NA))
  on_each(expect_fast, f, c(lapply(reals, list, FALSE), list(list(wave(40L), TRUE))))
})

test_that("a variable starts real and becomes complex", {
  escape <- function(points, most) {
    counts <- integer(length(points))
    for (p in seq_along(points)) {
      z <- 0
      k <- 0L
      while (k < most && Mod(z) <= 2) {
        z <- z^2 + points[p]
        k <- k + 1L
      }
      counts[p] <- k
    }
    counts
  }
  expect_fast(escape, list(c(spiral(200L) / 2, 2, 2i), 50L))
  expect_fast(function(z, n) {
    y <- numeric(20L)
    s <- Inf
    for (i in seq_len(n)) {
      y[i] <- z * i
      s <- s * 2 + z
    }
    list(y, s)
  }, list(1i, 0L), list(1i, 1L), list(1i, 20L))
  expect_fast(function(d) {
    root <- if (d < 0) sqrt(as.complex(d)) else sqrt(d)
    if (d < 0) root else floor(root)
  }, list(-2), list(2.5))
  expect_same(function(y, i) {
    for (k in 1:2) y[i] <- 1i
    y
  }, list(c(NA, wave(20L)), 2L), list(c(NA, 1L), 2L), list(spiral(3L), 6L))
})

test_that("a Fourier transform runs natively", {
  transform <- function(x) {
    n <- length(x)
    if (n == 1L) return(x)
    even <- transform(x[seq(1L, n, by = 2L)])
    odd <- transform(x[seq(2L, n, by = 2L)]) * exp(-2i * pi * (seq_len(n / 2) - 1) / n)
    c(even + odd, even - odd)
  }
  expect_fast(transform, list(spiral(64L)), list(wave(32L)))
})

test_that("raw bytes are read, combined and stored", {
  bytes <- as.raw(c(0:19 * 13L, 255L))
  uses <- alist(
    list(x[2L], x[-1L], c(x, y), x == y, x < 100, as.integer(x) * 16777216, is.raw(x), raw(3L)),
    list(x & y, x | y, !x, xor(x, y), as.raw(bitwShiftR(as.integer(x), 1L)), as.logical(x))
  )
  expect_uses(uses, list(list(bytes, as.raw(26L)), list(bytes[1:3], bytes[4:6])),
              list(list(raw(), bytes), list(bytes, TRUE), list(c(a = bytes[2L]), 3L)))
  expect_fast(function(x, key) {
    out <- raw(length(x))
    flip <- function(i) out[i] <<- xor(x[i], key[(i - 1L) %% length(key) + 1L])
    for (i in seq_along(x)) flip(i)
    out
  }, list(rep(bytes, 30L), bytes[2:4]))
  expect_same(function(x, i, v) {
    for (k in 1:2) x[i] <- as.raw(v)
    x[i + 1L]
  }, list(bytes, 21L, 256), list(bytes, 25L, 255.5), list(bytes, 22L, NA), list(1:3, 1L, 1L))
})

test_that("a product of complex numbers has R's bits", {
  z <- complex(real = wave(40L), imaginary = rev(wave(40L)))
  expect_fast(function(z) prod(z), list(z), list(z[1:3]), list(z[0L]), list(c(-1, 0i)),
              list(z * 1e-30))
  expect_same(function(z) prod(z), list(z * 1e30), list(c(z, NA)), list(c(1i, Inf)))
})
