test_that("a list of parameters is read by name, in callees too", {
  rate <- function(p, y) if (is.null(p$cap)) p$rate * y else min(p[["rate"]] * y, p$cap)
  f <- function(p, n) {
    y <- 1
    for (i in seq_len(n)) y <- y + rate(p, y)
    y
  }
  expect_fast(f, list(list(rate = 0.1), 20L), list(list(label = "a", cap = 2L, rate = 0.3), 20L))
  expect_same(f, list(list(rates = 0.1), 5L), list(list(rate = 1, capacity = 2), 5L),
              list(list(), 5L))
})

test_that("the items of a list are read in a loop", {
  f <- function(x) {
    s <- 0
    for (i in seq_along(x)) s <- s + max(x[[i]]) * length(x)
    s
  }
  expect_fast(f, list(as.list(wave(50L))), list(lapply(2:30, seq_len)))
  expect_same(f, list(list(1, 2:3, c(a = 4), TRUE, NULL)), list(list(1, c(1, 2), "a")),
              list(list()))
  expect_same(function(x, i) x[[i]] + 1, list(list(1, 2), 3L), list(list(1, 2), -1L),
              list(list(1, 2), 0), list(list(a = 1), NA_integer_))
})

test_that("a list is filled, and grows, without leaving the loop", {
  fill <- function(out, n) {
    before <- out
    for (i in seq_len(n)) out[[i]] <- if (i > 2L) out[[i - 1L]] * 2 else c(i, 0.5)
    list(before, out)
  }
  grow <- function(n) {
    out <- list()
    for (i in seq_len(n)) {
      out[[length(out) + 1L]] <- matrix(seq_len(2L * i), 2L)
      if (i == 3L) early <- out
    }
    list(out, early)
  }
  expect_same(fill, list(vector("list", 9L), 9L), list(list(a = 1, b = 2), 5L))
  expect_same(grow, list(6L))
  expect_same(function(out) {
    for (i in 1:3) out[[i]] <- if (i == 2L) NULL else i > 1L
    out
  }, list(list(1, 2, 3, 4)))

  g <- jit(function(n) {
    out <- vector("list", n)
    for (i in seq_len(n)) out[[i]] <- i * 1:3
    out
  })
  expect_identical(g(500L), lapply(1:500, function(i) i * 1:3))
  expect_false(any(grepl("out[[", slow_parts(g), fixed = TRUE)))
})

test_that("the columns of a data frame are read in a loop", {
  f <- function(d) {
    s <- 0
    for (i in seq_along(d$x)) s <- s + d$x[i] * d$k[i]
    s
  }
  d <- data.frame(x = wave(40L), k = 1:40, label = "a")
  expect_fast(f, list(d))
  expect_same(f, list(transform(d, k = factor(k))))
  `$.data.frame` <- function(x, name) 1:2 # nolint: object_name_linter.
  expect_same(f, list(d))
})

test_that("the fields of a list with a class are read in compiled code, unless `$` has a method", {
  f <- function(fit) {
    total <- 0
    for (i in seq_along(fit$x)) total <- total + fit$x[i]
    total
  }
  fit <- structure(list(x = wave(40L)), class = c("newer", "older"))
  expect_fast(f, list(fit))
  `$.older` <- function(x, name) 1:3
  expect_same(f, list(fit))
})
