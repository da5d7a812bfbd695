# Loops whose iterations run in SIMD lanes, around inner loops and through branches.

escape_time <- function(cx, cy, most) {
  x <- y <- 0
  k <- 0L
  while (k < most && x^2 + y^2 <= 4) {
    next_x <- x^2 - y^2 + cx
    y <- 2 * x * y + cy
    x <- next_x
    k <- k + 1L
  }
  k
}

# Whether the row of `jit_explain()` whose code starts with `start` ran in lanes.
in_lanes <- function(g, start) with(jit_explain(g), simd[startsWith(code, start)])

skip_without_lanes <- function() {
  flags <- if (file.exists("/proc/cpuinfo")) readLines("/proc/cpuinfo", 40L)
  skip_if_not(any(grepl("\\bavx2\\b", flags)), "the cost rule may differ on this CPU")
}

test_that("lanes that leave a loop at different times keep their own results", {
  f <- function(xs, ys) sapply(ys, function(cy) vapply(xs, escape_time, 1L, cy = cy, most = 60L))
  grids <- lapply(c(17L, 24L, 131L), function(n) list(seq(-2, 0.6, length.out = n), wave(20L) / 9))
  on_each(expect_fast, f, grids)
  expect_same(f, list(replace(wave(50L) / 9, 37L, NA), wave(20L) / 9), times = 2L)
})

test_that("a guard that fails in one lane gives R's error, or R's answer", {
  f <- function(x) {
    steps <- integer(length(x))
    for (i in seq_along(x)) {
      v <- x[i]
      k <- 0L
      while (v > 1) {
        v <- sqrt(v * v * 0.5 - 0.4)
        k <- k + 1L
      }
      steps[i] <- k + as.integer(x[i])
    }
    steps
  }
  x <- abs(wave(203L))
  expect_fast(f, list(x))
  expect_same(f, list(replace(x, 150L, NA)), list(replace(x, 77L, 3e9)), times = 2L)
})

test_that("a vector that is updated in place is updated once", {
  expect_fast(function(y, w) {
    for (i in seq_along(y)) for (k in seq_along(w)) y[i] <- y[i] * 0.5 + w[k]
    y
  }, list(wave(203L), wave(30L)), list(wave(17L), wave(17L)))
})

test_that("sums in lanes agree with R's, also where one lane's must be redone", {
  f <- function(m) apply(m, 1L, function(row) sum(row) + sum(row^2) + mean(abs(row)))
  m <- matrix(abs(wave(203L * 23L)), 203L)
  odd <- m
  odd[cbind(c(5L, 6L, 90L, 203L), c(1L, 23L, 7L, 8L))] <- c(NA, Inf, 1e308, -Inf)
  odd[40L, 1:2] <- c(1e30, -1e30)
  expect_fast(f, list(m), list(odd), math = "accurate", tolerance = 1e-15)
})

test_that("the loop that gets the lanes is reported", {
  skip_without_lanes()
  g <- jit(function(xs) vapply(xs, escape_time, 1L, cy = 0.3, most = 60L), strict = TRUE)
  g(wave(200L) / 9)
  expect_true(all(jit_explain(g)$simd))

  g <- jit(function(x, n) {
    for (i in seq_along(x)) {
      v <- x[i]
      for (k in seq_len(n)) v <- tan(v)
      x[i] <- v
    }
    x
  }, strict = TRUE)
  g(wave(200L), 5L)
  expect_identical(in_lanes(g, "for"), c(FALSE, FALSE))
})

test_that("a loop that never ends in one lane can be interrupted", {
  g <- jit(function(xs) {
    vapply(xs, function(v) {
      while (v * v * v < 1) v <- v * v * 0.5 + v * 0.25
      v
    }, 0)
  }, strict = TRUE)
  x <- abs(wave(400L)) + 2
  expect_identical(g(x), x)
  on.exit(setTimeLimit())
  expect_error({
    setTimeLimit(elapsed = 0.3, transient = TRUE)
    g(replace(x, 200L, 0))
  }, "time limit")
})

test_that("complex arithmetic runs in lanes", {
  points <- as.vector(outer(-20:6 / 10, -9:9 * 0.1i + 0.01i, "+"))
  escapes <- function(points) {
    vapply(points, function(c) {
      z <- k <- 0
      while (k < 60 && Mod(z) < 2) {
        z <- z^2 + c
        k <- k + 1
      }
      k
    }, 0)
  }
  roots <- function(points) {
    vapply(points, function(z) {
      for (k in 1:30) z <- z - (z^3 - 1) / (3 * z^2)
      Re(z)
    }, 0)
  }
  expect_fast(escapes, list(points))
  expect_fast(roots, list(c(0, points)))
  skip_without_lanes()
  for (f in list(escapes, roots)) {
    g <- jit(f)
    g(points)
    expect_true(in_lanes(g, "vapply"))
  }
})
