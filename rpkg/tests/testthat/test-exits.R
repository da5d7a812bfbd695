# The fast version leaves in the middle of its work. Nothing may be lost, and nothing done twice.

# `x` with one element that makes `sqrt()` warn.
spoiled <- function(n, at) replace(abs(wave(n)), at, -1)
spoiled_calls <- function(n) {
  lapply(list(0L, 1L, n %/% 2L, n, c(2L, 3L)), function(at) list(spoiled(n, at)))
}

test_that("a loop resumes at the statement that failed", {
  f <- function(x) {
    total <- 0L
    for (i in seq_along(x)) {
      x[i] <- x[i] * 4
      total <- total + 1L
      x[i] <- sqrt(x[i]) + total
      total <- total + 0.5
    }
    list(x, total, i)
  }
  on_each(expect_same, f, c(spoiled_calls(6L), spoiled_calls(40L)), times = 2L)
})

test_that("nested loops resume at their own positions", {
  f <- function(x) {
    m <- matrix(0, 4, 10)
    k <- 0
    for (i in 4:1) {
      j <- 0
      while ((j <- j + 1) <= 10) {
        for (weight in c(0.5, 2)) m[i, j] <- m[i, j] + weight * sqrt(x[k + j])
        if (is.nan(m[i, j])) next
        m[i, 1] <- m[i, 1] + 1
      }
      k <- k + 10
    }
    m
  }
  on_each(expect_same, f, spoiled_calls(40L), times = 2L)
})

test_that("an independent loop that updates in place is not applied twice", {
  f <- function(x) {
    x <- x + 0
    for (i in seq_along(x)) x[i] <- sqrt(x[i]) + 1
    x
  }
  local_threads(4L)
  on_each(expect_same, f, c(spoiled_calls(40L), spoiled_calls(100000L)), times = 1L)
  expect_same(function(x) {
    y <- x
    for (i in seq_along(x)) {
      y[i] <- y[i] + 1L
      x[i] <- x[i] * 2L
    }
    list(x, y)
  }, list(c(1:70000, 2e9L, 1:30000)), times = 2L)
})

test_that("a loop that reads its target through inner functions is not applied twice", {
  expect_same(function(x) {
    y <- x + 0
    read <- function(i) y[i] + 1
    relay <- function(i) read(i)
    for (i in seq_along(x)) y[i] <- relay(i) + sqrt(x[i])
    y
  }, list(spoiled(400L, 200L)))
})

test_that("an iteration that fails leaves no store behind that R would not have made", {
  expect_same(function(x) {
    fits <- integer(length(x))
    for (i in seq_along(x)) if (!is.na(x[i] * x[i])) fits[i] <- 1L
    fits
  }, list(c(1:200, 100000L, 1:200)))
})

test_that("a vector store that fails part of the way is not applied twice", {
  f <- function(x, at) {
    x[1] <- x[1] + 1
    x[at] <- x[at] + 1
    x[] <- sqrt(x)
    x
  }
  expect_same(f, list(spoiled(40L, 0L), c(1:30, 45)), list(c(1:39, -5), 2:30), list(1:40, c(2, 0)))
})

test_that("stores that a callee has made are undone", {
  counts <- total <- NULL
  record <- function(i) {
    counts[i %% 4 + 1] <<- counts[i %% 4 + 1] + 1
    total <<- total + 1
    total
  }
  f <- function(x) {
    for (i in seq_along(x)) x[i] <- record(i) + record(i) + sqrt(x[i]) + record(i + 1)
    x
  }
  for (size in c(4L, 40L)) {
    on_each(expect_same, f, spoiled_calls(20L), outer = list(counts = numeric(size), total = 0L))
  }
  expect_same(function(x) {
    seen <- integer(20)
    note <- function(e) {
      for (k in seq_along(seen)) seen[k] <<- seen[k] + k
      seen[length(seen) + 1] <<- 1L
      sqrt(e)
    }
    list(sapply(x, note), seen)
  }, list(spoiled(10L, 7L)))
})

test_that("stores that came before an error are kept", {
  done <- last <- NULL
  f <- function(x) {
    for (i in seq_along(x)) {
      done[i] <<- done[i] + 1
      if (x[i] < 0) stop("negative at ", i)
      last <<- i
    }
  }
  on_each(expect_same, f, spoiled_calls(40L), outer = list(done = numeric(40L), last = 0))
  local_threads(4L)
  expect_same(function(x) {
    for (i in seq_along(x)) done[i] <<- if (x[i] > 0) exp(x[i]) else 0
  }, list(replace(wave(1e5), 30000L, NA)), outer = list(done = numeric(1e5)), times = 1L)
})

test_that("lazy values survive an exit", {
  expect_same(function(x, k) {
    doubled <- x * 2
    slice <- x[2:5]
    x[3] <- 100
    picked <- x[k]
    list(doubled, slice, picked, x)
  }, list(wave(40L), 0), list(wave(40L), -1), list(1:6, 0))
})

test_that("an exit from a callee's loop, or from a condition, gives R's answer", {
  total <- function(x) {
    s <- 0L
    for (e in x) s <- s + e
    s
  }
  expect_same(function(x) {
    k <- 0
    while (!is.na(total(x)) && (k <- k + 1) < 50) x[k %% 5 + 1] <- x[k %% 5 + 1] * 8L
    list(x, k)
  }, list(1:5), list(1:40))
})
