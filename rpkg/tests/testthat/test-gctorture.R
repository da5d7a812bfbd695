# With a collection at every allocation, an object that compiled code fails to protect is freed
# while it is still in use.

tortured <- function(g, args) {
  level <- compiler::enableJIT(0L)
  on.exit({
    gctorture(FALSE)
    compiler::enableJIT(level)
  })
  gctorture(TRUE)
  do.call(g, args)
}

expect_survives <- function(f, ...) {
  g <- jit(f, math = "exact")
  g(...)
  expect_identical(tortured(g, deep_copy(list(...))), f(...))
  expect_true("compiled" %in% jit_explain(g)$mode)
}

test_that("regions protect what they hand to R", {
  expect_survives(function(x) {
    nargs()
    y <- x * 2
    for (i in seq_along(x)) {
      if (i == 20L) assign("kept", y)
      y[i] <- y[i] + i
      if (i == 30L) return(list(y, kept, i))
    }
  }, wave(40L))
})

test_that("function arguments and dots are protected", {
  scaler <- function(by) function(v, shift) v * by + shift
  expect_survives(function(h, x, ...) {
    for (i in 1:3) x <- h(x, ...)
    list(x, sapply(x, h, ...))
  }, do.call(scaler, list(2)), wave(40L), shift = 1L)
})

test_that("names and dimnames are protected", {
  expect_survives(function(x, m) {
    x <- stats::setNames(x, seq_along(x))
    for (i in 1:3) {
      x[i] <- m[i, i]
      bare <- as.numeric(x)
      doubled <- m * 2
    }
    list(x, bare, doubled)
  }, wave(40L), matrix(wave(25L), 5L, dimnames = list(letters[1:5], LETTERS[1:5])))
})

test_that("lists are protected while they are read, copied and made longer", {
  expect_survives(function(l, p, out) {
    for (i in seq_along(l)) {
      out[[i]] <- l[[i]] * p$rate
      out[[i + 1L]] <- matrix(i, 2L, 2L)
    }
    out
  }, list(1:20, 21:50, 3:1), list(rate = 0.5), list(NULL, "kept"))
})

test_that("records, trees and the values of generic operations are protected", {
  for (kind in c("records", "trees", "operations", "functions", "attributes")) {
    for (seed in 1:3) {
      program <- random_program(kind, seed)
      f <- function_of(code_of(program$tree, grammars[[kind]]))
      g <- jit(f)
      for (k in 1:3) observe(g, program$args)
      report(differences(f, function(...) tortured(g, list(...)), program$args), body(f))
    }
  }
})

test_that("the variables of environments, and the frames of closures, are protected", {
  maker <- function(first) {
    seen <- list(first)
    function(x) (seen[[length(seen) + 1L]] <<- c(x, seen[[1L]]))
  }
  expect_survives(function(x) {
    e <- new.env()
    e$v <- x
    for (i in 1:4) {
      note <- maker(e$v * 2)
      e[[paste0("k", i)]] <- structure(list(note(i), e$v), class = "kept")
      e$v[length(e$v) + 1L] <- i
      e$s <- c(e$s, as.character(i))
    }
    as.list(e, sorted = TRUE)
  }, wave(20L))
})

test_that("the columns of a data frame are protected", {
  expect_survives(function(d) {
    rows <- list()
    for (i in 1:3) {
      d$name[i] <- paste0(d$name[i], i)
      d[i, "x"] <- d$x[i + 1L]
      rows[[i]] <- d[c(i, 1L), ]
    }
    list(d, rows)
  }, data.frame(x = wave(20L), name = letters[1:20], day = as.Date("2020-01-01") + 1:20))
})
