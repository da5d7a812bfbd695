# Nests whose order, storage or invariant work the passes change.

warping <- function(x, y) {
  d <- matrix(Inf, length(x) + 1, length(y) + 1)
  d[1, 1] <- 0
  for (i in seq_along(x)) for (j in seq_along(y)) {
    cost <- sqrt(x[i] + y[j] + 20)
    d[i + 1, j + 1] <- abs(cost) + min(d[i, j], d[i, j + 1], d[i + 1, j])
  }
  d
}

test_that("a table that is filled in another order has R's elements, and R's warning", {
  expect_in_ir("assumes=reordered", warping, wave(41L), wave(23L))
  expect_fast(warping, list(wave(41L), wave(23L)), list(wave(18L), wave(20L)))
  expect_same(warping, list(wave(41L), wave(23L)), list(c(wave(40L), -21), wave(23L)), times = 2L)
})

table_program <- function() {
  near <- function(name) paste(name, any_of("", "", "- 1", "- 1", "+ 1", "- 2"))
  cell <- function() sprintf("%s[%s, %s]", any_of("d", "d", "e"), near("i"), near("j"))
  loops <- sprintf("for (%s in %s)", c("i", "j"), c(any_of("3:(n - 1)", "(n - 1):3"), "3:(m - 1)"))
  statement <- function() {
    sprintf(any_of("%s <- %s / 2 + %s / 3", "%s <- max(%s, %s) - 1", "if (%2$s > 0) %1$s <- %3$s"),
            cell(), cell(), cell())
  }
  with_source("function(d) { e <- d * 2; d[1] <- 0; n <- nrow(d); m <- ncol(d)",
              paste(c(sample(loops), "{"), collapse = " "), statement(),
              any_of("", "", statement()), "}; list(d, e) }")
}

test_that("random nests keep every dependence", {
  for (seed in seq_len(as.integer(Sys.getenv("RCC_TEST_PROGRAMS", "16")))) {
    set.seed(seed)
    expect_fast(table_program(), list(matrix(wave(21L * 18L), 21L)))
  }
})

test_that("a matrix that is held by rows goes back at every exit", {
  f <- function(p, rows, step) {
    p[1] <- 0
    for (r in seq_along(rows)) p[rows[r], ] <- p[rows[r], ] / 2 + sqrt(step[r])
    p
  }
  p <- matrix(wave(3000L), 300L)
  rows <- rep_len(c(300:1, 7L), 4000L)
  expect_in_ir("rcc_transpose_doubles", f, p, rows, rows / 7)
  expect_same(f, list(p, rows, rows / 7), list(p, rows, replace(rows / 7, 3000L, -1)),
              list(p, replace(rows, 3000L, 301L), rows / 7), list(p, rows[1:20], rows / 7),
              times = 2L)
})

test_that("work that is the same in each iteration is done once, unless that would show", {
  f <- function(x, y, df) {
    z <- numeric(length(x))
    for (i in seq_along(x)) z[i] <- (x[i] - mean(sqrt(y))) / qt(0.975, df)
    z
  }
  expect_in_ir("rcc_qt.*launch", f, wave(90L), wave(40L)^2, 3)
  expect_same(f, list(wave(90L), wave(40L)^2, 3), list(numeric(), wave(40L), -1),
              list(wave(90L), wave(40L), 3), list(wave(90L), wave(40L)^2, -1), times = 2L)
})

test_that("work on what a loop changes, or that it may pass by, stays in it", {
  expect_fast(function(x, at) {
    total <- 0
    for (i in 1:20) {
      y <- cumsum(x)
      y[i] <- 0
      w <- exp(x / 10)
      total <- total + sum(y) + sum(w) + max(x)
      if (i %% 7 == 0) x[i] <- 50
    }
    for (i in 1:20) {
      y <- cumsum(x)
      y[i] <- y[i] + 1
      total <- total + sum(y)
      if (at > length(x)) next
      total <- total + exp(x[at])
    }
    total
  }, list(wave(40L), 3), list(wave(40L), 1e8))
})

test_that("a double in a subscript is taken for whole only if it is", {
  f <- function(x, lags) {
    for (k in seq_along(lags)) for (i in 40:11) x[i] <- x[i] / 2 + x[i - lags[k]]
    x
  }
  expect_in_ir("assumes=whole_offsets", f, wave(60L), c(3, 4))
  calls <- lapply(c(4, -20, 2.5, NA, 11, -21, 3e9, -2^31), function(lag) list(wave(60L), c(3, lag)))
  for (call in calls) expect_same(f, call, times = 2L)
})

test_that("costly maths runs ahead of the recurrence that uses it", {
  local_threads(2L)
  f <- function(gaps, rate) {
    level <- total <- 0
    for (gap in gaps) {
      level <- exp(-rate * log(gap)) * (1 + level) / 4
      total <- total + level
    }
    total
  }
  gaps <- wave(9000L) + 11
  expect_in_ir("%heads", f, gaps, 0.3)
  expect_fast(f, list(gaps, 0.3))
  expect_same(f, list(gaps, 0.3), list(replace(gaps, 5000L, -1), 0.3), times = 2L)
})
