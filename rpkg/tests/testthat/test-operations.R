# Generic operations, and the labels that native code keeps.

# The loops run natively, and R makes only the calls that start with `code`.
expect_generic <- function(f, code, ...) {
  g <- jit_anew(f)
  report(unlist(lapply(1:4, function(k) differences(f, g, list(...), seed = k))), body(f))
  rows <- jit_explain(g)
  others <- rows[rows$mode != "compiled", ]
  expect_true(any(rows$mode == "compiled"))
  expect_identical(substr(others$code, 1L, nchar(code)), code)
  expect_match(others$reason, "R makes only that call")
}

test_that("a builtin that has no fast version costs one call, wherever it stands", {
  inner <- function(v) 2 * besselJ(v, 0)
  expect_generic(function(x) sum(sapply(x, function(v) inner(abs(v)) + 1)), "besselJ", wave(50L))
})

test_that("so does one that is given what its fast version lacks", {
  expect_generic(function(x) {
    for (i in seq_along(x)) x[i] <- mean(x, trim = 0.2) + i
    x
  }, "mean", wave(50L))
})

test_that("names that only R can work out are kept", {
  expect_generic(function(x, n) {
    for (i in seq_len(n)) x <- rev(x) + i
    x
  }, "rev", c(a = 1, b = 2, c = 3), 20L)
})

test_that("a replacement function is such a call", {
  expect_generic(function(x, n) {
    for (i in seq_len(n)) {
      y <- x * i
      levels(y) <- i
    }
    y
  }, "levels(y", wave(20L), 5L)
})

test_that("its warnings and errors come once, in their place", {
  f <- function(words) {
    total <- 0
    for (word in words) total <- total + stats::runif(1L) + sum(as.integer(word), na.rm = TRUE)
    for (word in words) total <- total + nchar(strrep(word, 3 - nchar(word)))
    total
  }
  expect_same(f, list(c("1", "2")), list(c("1", "x", "3")), list(c("1", "1000")), times = 6L)
})

test_that("a method is called by R itself, and once", {
  calls <- 0
  toString.counted <- function(x, ...) { # nolint: object_name_linter.
    calls <<- calls + 1
    "counted"
  }
  expect_same(strict = FALSE, outer = list(calls = 0), function(l) {
    total <- 0
    for (item in l) total <- total + nchar(toString(item))
    total
  }, list(list(1, "a", 1:3, structure(1, class = "counted"), 2)), times = 8L)
})

test_that("a builtin that may draw is no such call", {
  expect_same(function(x) {
    for (i in seq_along(x)) x[i] <- stats::runif(1L) + rank(c(1, 1, 1), ties.method = "random")[1L]
    x
  }, list(wave(20L)))
})

test_that("dimnames follow matrix algebra", {
  m <- matrix(c(4, 1, 0, 2, 5, 1, 1, 0, 3), 3L)
  forms <- list(NULL, list(letters[1:3], NULL), list(NULL, LETTERS[1:3]),
                list(letters[1:3], LETTERS[4:6]))
  pairs <- Map(function(i, j) list(list(`dimnames<-`(m, forms[[i]]), `dimnames<-`(m, forms[[j]]))),
               rep(4:1, 4L), rep(4:1, each = 4L))
  uses <- alist(t(x), x %*% y, crossprod(x), crossprod(x, y), tcrossprod(x), tcrossprod(x, y),
                solve(x), solve(x, y), solve(x, 1:3), rowSums(x), colMeans(x), t(x) + y,
                drop(x %*% 1:3), drop(1:3 %*% x), t(x)[2L, ], t(x)[2L, 3L])
  for (code in uses) {
    f <- as.function(c(alist(l = ), bquote({ # nolint: spaces_inside_linter.
      out <- list()
      for (i in 1:2) {
        x <- l[[i]]
        y <- l[[3L - i]]
        out[[i]] <- .(code)
      }
      out
    })))
    do.call(expect_adapts, c(f, pairs))
  }
})

test_that("cbind(), replicate() and sapply() label their results", {
  expect_fast(function(x, n) {
    list(cbind(1, x, twice = 2 * x), rbind(x, n),
         replicate(n, c(low = -1, high = stats::runif(1L))),
         sapply(list(a = 1, b = 2), function(v) c(half = v / 2, whole = v)),
         vapply(x, function(v) c(own = v, 1), c(first = 0, second = 0)),
         vapply(x, function(v, by) c(v, v) * by, numeric(2L), by = c(low = 1, high = 2)),
         vapply(x, function(v) c(own = v), c(only = 0)))
  }, list(wave(20L), 3L))
})
