test_that("conditions are checked as R checks them", {
  tests <- lapply(list(TRUE, 0, 2L, NA, NaN, NULL, logical(), c(TRUE, FALSE), "yes", "T"), list)
  on_each(expect_same, function(test) if (test) 1 else 2L, tests, times = 1L)
  on_each(expect_same, function(test) {
    while (test) return(1)
  }, tests, times = 1L)
  on_each(expect_same, function(test) c(test && TRUE, FALSE || test), tests, times = 1L)
})

test_that("`&&` and `||` have three values, and stop early", {
  pairs <- Map(list, rep(c(TRUE, FALSE, NA), 3L), rep(c(TRUE, FALSE, NA), each = 3L))
  on_each(expect_fast, function(a, b) c(a && b, a || b), pairs)
  expect_fast(function(x, i) i <= length(x) && x[[i]] > 0, list(1:3, 9), list(1:3, 2))
  expect_fast(function(a) a || stop("evaluated"), list(TRUE))
})

test_that("visibility is that of the last thing evaluated", {
  quiet <- function(x) invisible(x)
  same <- function(x) x
  on_each(expect_same, function(k) {
    if (k == 1) return(invisible(k))
    if (k == 2) return((quiet(k)))
    if (k == 3) return(quiet(k))
    if (k == 4) return(same(quiet(k)))
    if (k == 5) k <- 0 else if (k == 6) for (i in 1:2) k else if (k == 7) quiet(k) + 1
  }, lapply(1:8, list), times = 1L)
  expect_fast(function(x) x[2] <- 5L, list(wave(3L)), list(wave(40L)))
  expect_fast(function() NULL)
})

test_that("break, next and return leave the right loop", {
  on_each(expect_fast, function(n, limit) {
    total <- 0
    for (i in seq_len(n)) {
      if (i %% 2 == 0) next
      j <- 0
      repeat {
        j <- j + 1
        if (j == 2) next
        if (j > i) break
        total <- total + j
        if (total > limit) return(c(i, j))
      }
      if (i > 10) break
    }
    total
  }, list(list(0, 5), list(5, 1e3), list(50, 1e3), list(50, 40)))
})

test_that("the loop variable is an ordinary variable", {
  f <- function(x) {
    i <- -1
    seen <- 0
    for (i in x) {
      seen <- seen + i
      i <- i * 2
    }
    list(i, seen)
  }
  expect_same(
    f, list(1:3), list(wave(40L)), list(NULL), list(integer()), list(matrix(1:4, 2L)),
    list(list(1, 2L)), list(c(a = 1)), times = 1L
  )
  expect_same(function(n) {
    for (i in 1:n) for (i in i:3) n <- n + i
    c(i, n)
  }, list(2), list(0), list(5), list(NA))
})

test_that("a variable that may be unassigned is looked up outside", {
  outside <- 100
  expect_same(function(k) {
    if (k > 0) outside <- k
    outside
  }, list(1), list(0))
  expect_same(function(n) {
    for (i in seq_len(n)) outside <- outside + 1
    outside
  }, list(3), list(0))
  expect_same(function(n) {
    for (i in seq_len(n)) never_defined <- i
    never_defined
  }, list(3), list(0))
})

test_that("a variable may change shape as a loop runs", {
  on_each(expect_same, function(n) {
    x <- 1L
    for (i in seq_len(n)) {
      x <- if (i == 2) c(x, 0.5) else if (i == 3) matrix(x, 2, 20) else if (i == 5) NULL else x + i
    }
    x
  }, lapply(0:6, list), times = 2L)
})

test_that("switch() takes strings and numbers", {
  by_name <- function(kind, x) switch(kind, double = , twice = x * 2, half = x / 2, -x)
  expect_fast(by_name, list("double", 3), list("half", 3), list("other", 3))
  expect_same(by_name, list(NA_character_, 3), list(c("a", "b"), 3), list(NULL, 3), times = 1L)
  on_each(
    expect_same, function(k) switch(k, 10, 20L, c(1, 2)),
    lapply(list(1, 2L, 3, 2.9, 0, 4, -1, NA, NA_integer_, TRUE, "a"), list), times = 1L
  )
})

test_that("awkward names are only names", {
  # nolint start: object_name_linter.
  expect_fast(function(int, double, `a b`, .x, in_, a.b, a_b) {
    `*/` <- int + double
    task <- out <- `"\\` <- `1st` <- `\n` <- 2
    for (goto in 1:3) `*/` <- `*/` + goto * `a b` + `\n`
    NAN <- rcc_index <- BUFFERS <- a.b - a_b
    c <- c(task, out, `"\\`, `1st`)
    length <- length(c)
    c(`*/`, .x, in_, NAN, rcc_index, BUFFERS, c, length)
  }, list(1L, 2, 3, 4, 5, 6, wave(40L)))
  `int main` <- function(`??/`) if (`??/` < 1) 0 else 1 + `int main`(`??/` - 1)
  expect_fast(function(n) `int main`(n), list(20))
  # nolint end
})

test_that("names need not be ASCII", {
  skip_if_not(l10n_info()[["UTF-8"]])
  f <- with_source("function(x) { for (\u00e9t\u00e9 in x) x[1] <- \u00e9t\u00e9; x }")
  expect_fast(f, list(1:40))
})

test_that("a jump may be written as a call, or stand in one that has no name", {
  expect_fast(with_source(
    "function(n) {", "s <- 0", "for (i in seq_len(n)) {", "if (i == 3L) next()",
    "if (i > 40L) break()", "s <- s + i", "}", "s", "}"
  ), list(99L))
  expect_same(strict = FALSE, times = 20L, function(n) {
    s <- 0
    for (i in seq_len(n)) s <- s + (if (i > 4L) break else if (i == 2L) next else sqrt)(i)
    s
  }, list(9L))
})

test_that("return() inside an argument still returns once R evaluates it in line", {
  expect_same(strict = FALSE, times = 20L, function(n) {
    for (i in seq_len(n)) identity(if (i > 4L) return(i))
    0
  }, list(9L))
})
