# R's own closures that have no fast version of their own.

test_that("a small one is inlined from the running R, and needs no row", {
  expect_fast(function(x, keys) {
    for (i in seq_along(x)) x[i] <- force(x[i]) + identity(stats::runif(1L)) + is.element(i, keys)
    list(x, stats::setNames(x[1:2], c("a", "b")))
  }, list(wave(30L), c(2L, 7L)))
  expect_same(function(x) identity(invisible(x)), list(1))
})

test_that("what is left of one is its .Internal()", {
  f <- function(words) {
    for (i in seq_along(words)) words[i] <- words[pmatch(words[i], words) + charmatch("?", "!", 0L)]
    words
  }
  expect_same(f, list(letters), list(c("a", NA)), list(1:3), list(factor(letters)), strict = FALSE)
  g <- jit_anew(f)
  for (k in 1:3) g(letters)
  expect_setequal(jit_explain(g)$mode, c("compiled", "generic"))
  expect_length(gregexpr("rcc_operate", as.character(jit_inspect(g)))[[1L]], 2L)
})

test_that("one that cannot see the frame changes nothing below it", {
  modes <- function(opening) {
    g <- jit_anew(function_of_x(bquote({
      started <- .(opening)
      y <- x * 2
      for (i in seq_along(x)) {
        square <- y[i]^2
        x[i] <- if (square > 1) sqrt(square) else square
      }
      x
    })))
    g(wave(2000L))
    rows <- jit_explain(g)
    rows[rows$mode == "compiled", c("code", "simd", "threads", "reason")]
  }
  local_threads(1L)
  for (opening in alist(Sys.time(), proc.time(), Sys.getenv("HOME"), system.time(NULL))) {
    expect_identical(as.list(modes(opening)), as.list(modes(quote(cat("")))))
  }
  expect_false(identical(as.list(modes(quote(environment()))), as.list(modes(quote(cat(""))))))
})

test_that("but one that can, or that keeps an argument, finds the variables", {
  expect_same(strict = FALSE, function(n) {
    for (i in seq_len(n)) last <- i * 2
    list(mget(ls()), exists("last"), eval(quote(last)), do.call(c, list(quote(last))))
  }, list(30L))
  expect_same(strict = FALSE, function(n) {
    level <- 0
    later <- stats::approxfun(1:2, 1:2, yleft = level)
    waiting <- system.time(level <- 5)
    for (i in seq_len(n)) level <- level + i
    c(later(0), level)
  }, list(30L))
})

test_that("match.arg() is settled while compiling, or by a comparison", {
  step <- function(v, how = c("up", "down")) switch(match.arg(how), up = v + 1, down = v / 2)
  f <- function(n, hows, scale = c("none", "twice")) {
    scale <- match.arg(scale)
    v <- 0
    for (i in seq_len(n)) v <- step(step(step(v), "down"), hows[i %% 2L + 1L])
    if (scale == "twice") 2 * v else v
  }
  expect_fast(f, list(30L, c("up", "down")), list(30L, c("up", "up"), "twice"))
  expect_same(f, list(30L, c("u", "do"), "tw"), list(30L, c("up", "left")), list(30L, 1:2),
              list(30L, c("up", NA)), list(30L, c(a = "up", b = "down"), NULL))
})

test_that("do.call() takes its arguments from a record, or has R spread them", {
  shifted <- function(v, by = 1) v + by
  f <- function(n, options) {
    total <- 0
    for (i in seq_len(n)) {
      total <- do.call(shifted, list(by = i, total)) + do.call("max", list(i, 3))
      total <- do.call(shifted, options) + total
    }
    total
  }
  in_callee <- function(n, options) f(n, options)
  expect_fast(in_callee, list(30L, list(v = 2, by = 3)))
  expect_same(f, list(30L, list(v = 2, by = 3)), list(30L, list(v = quote(i))), list(30L, list(2)),
              list(30L, 2), strict = FALSE)
  expect_same(function(rows) {
    for (i in 1:20) rows[[i %% 3L + 1L]] <- colSums(do.call(rbind, rows)) / i
    do.call(cbind, rows)
  }, list(list(a = 1:2, b = 3:4, 5:6)), list(list(1, quote(i), 2)), strict = FALSE)
})

test_that("handlers cost nothing until there is a condition", {
  safely <- function(v) tryCatch(log(v), warning = function(w) -1)
  f <- function(x) {
    failures <- 0L
    for (i in seq_along(x)) {
      x[i] <- tryCatch({
        noise <- stats::runif(1L)
        if (x[i] > 50) stop("too large")
        safely(x[i]) + noise
      }, error = function(e) failures <<- failures + nchar(conditionMessage(e)))
      x[i] <- suppressWarnings(sqrt(x[i] + 5))
    }
    list(x, failures, noise)
  }
  expect_fast(f, list(abs(wave(40L))))
  expect_same(f, list(wave(80L)), list(wave(80L) * 8), list(c(1, NA)))
  expect_same(function(x) try(invisible(x), silent = TRUE), list(1))
  expect_same(function(x) suppressMessages(x + 1), list(1))
})

test_that("handlers may be around a loop of a callee, and have a `finally`", {
  drain <- function(level) {
    steps <- 0L
    while (level > 1) {
      if (level > 60) stop("overflow")
      level <- level / 2
      steps <- steps + 1L
    }
    steps
  }
  f <- function(x) {
    tried <- 0L
    for (i in seq_along(x)) {
      x[i] <- tryCatch(drain(x[i]) + tried, error = function(e) -1, finally = tried <- tried + 1L)
    }
    list(x, tried)
  }
  expect_fast(f, list(wave(40L)))
  expect_same(f, list(wave(80L) * 8), list(c(5, NA, 7)))
  expect_fast(function(x) tryCatch(invisible(x), finally = x[2L] <- 0), list(wave(40L)))
})

test_that("a time limit in a long loop reaches the handler around it", {
  spin <- function(n) {
    while (n > 0) n <- n + 1e-9
    n
  }
  g <- jit_anew(function(x) {
    for (i in seq_along(x)) x[i] <- tryCatch(spin(x[i]), error = function(e) 7)
    x
  })
  expect_identical(g(c(-1, -2)), c(-1, -2))
  expect_length(slow_parts(g), 0L)
  on.exit(setTimeLimit())
  setTimeLimit(elapsed = 2, transient = TRUE)
  expect_identical(g(c(-1, 1, -2)), c(-1, 7, -2))
})

test_that("an argument is forced inside the handlers", {
  g <- jit_anew(function(x, n) {
    for (i in seq_len(n)) n <- n + tryCatch(x, error = function(e) 0)
    n
  })
  expect_identical(suppressWarnings(g(stop("lazy"), 3)), 3)
})

test_that("names are set without a call of R", {
  expect_fast(function(x, keys, n) {
    for (i in seq_len(n)) {
      y <- x * i
      names(y) <- c("low", "high")
      z <- stats::setNames(y + y[["high"]], keys)
      names(x) <- names(z)
      names(y) <- NULL
    }
    list(x, y, z, stats::setNames(list(n, x), c("n", "x")))
  }, list(c(1, 2), c("u", "v"), 20L))
  expect_same(function(x, keys) {
    for (i in 1:20) names(x) <- keys
    x
  }, list(1:2, "a"), list(1:2, 3:4), list(1, c("a", "b")), list(NULL, "a"), list(diag(1), "a"))
})
