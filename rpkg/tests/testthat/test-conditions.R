test_that("errors, warnings, messages and output come out as R's do", {
  f <- function(n) {
    for (i in seq_len(n)) {
      cat("step", i, "\n")
      if (i == 2) message("two")
      if (i == 3) warning(sprintf("at %d", i))
      if (i == 4) print(c(i, 0.5))
      if (i == 5) stop("stopped at ", i)
    }
    invisible(n)
  }
  expect_same(f, list(1), list(4), list(9), times = 2L)
})

test_that("a check that passes costs the fast version nothing", {
  f <- function(x) {
    stopifnot(is.numeric(x), length(x) > 1, "must be positive" = x > 0)
    if (anyNA(x)) stop("missing values")
    sum(x)
  }
  expect_fast(f, list(1:40))
  expect_same(f, list(TRUE), list(1), list(c(1, -1)), list(c(1, NA)), times = 1L)
})

test_that("conditions come in R's order", {
  f <- function(x) {
    roots <- sqrt(x)
    message("between")
    whole <- as.integer(x * 1e10)
    stop("last")
    roots + whole
  }
  log_of <- function(h) {
    events <- character()
    note <- function(condition) events <<- c(events, conditionMessage(condition))
    suppressWarnings(suppressMessages(try(
      withCallingHandlers(h(wave(100L)), condition = note),
      silent = TRUE
    )))
    events
  }
  expect_length(log_of(f), 4L)
  expect_identical(log_of(jit(f, strict = TRUE)), log_of(f))
})

test_that("a handler may leave, and the function still works afterwards", {
  g <- jit(function(x) {
    for (i in seq_along(x)) x[i] <- sqrt(x[i])
    x
  }, strict = TRUE)
  for (k in 1:5) expect_s3_class(tryCatch(g(wave(40L)), warning = identity), "simpleWarning")
  expect_identical(g(c(4, 9)), c(2, 3))
  expect_identical(slow_parts(g), character())
})

test_that("a handler may call the function that warned", {
  g <- jit(function(x) {
    for (i in seq_along(x)) x[i] <- sqrt(x[i])
    x
  }, strict = TRUE)
  inner <- NULL
  outer <- withCallingHandlers(g(c(1, -1, 4, 9)), warning = function(w) {
    inner <<- g(c(16, 25, 36, 49))
    invokeRestart("muffleWarning")
  })
  expect_identical(list(outer, inner), list(c(1, NaN, 2, 3), c(4, 5, 6, 7)))
})

test_that("runaway recursion is an R error", {
  runaway <- function(n) if (n < 0) 0 else 1 + runaway(n + 1)
  g <- jit(runaway, strict = TRUE)
  # A calling handler would have no stack to run on.
  expect_match(tryCatch(g(1), error = conditionMessage), "stack|nested too deeply")
  expect_identical(g(-1), 0)
})

test_that("an allocation that fails is an R error", {
  g <- jit(function(n) {
    x <- numeric(n)
    for (i in 2:10) x[i] <- x[i - 1] + 1
    x
  }, strict = TRUE)
  expect_error(g(1e15), "cannot allocate|vector memory")
  expect_identical(g(10), as.double(0:9))
  expect_same(function(n) numeric(n), list(-1), list(NA), list(Inf), times = 1L)
})

test_that("reaching R's memory limit in the fast version is an R error", {
  outcome <- in_new_process(env = "R_MAX_VSIZE=200M", {
    g <- rccjit::jit(function(n) seq_len(n) / 2, strict = TRUE)
    list(tryCatch(length(g(1e8)), error = conditionMessage), g(4))
  })
  expect_match(outcome[[1L]], "cannot allocate|vector memory")
  expect_identical(outcome[[2L]], 1:4 / 2)
})

stops_at_time_limit <- function(call) {
  on.exit(setTimeLimit())
  setTimeLimit(elapsed = 0.5)
  message <- tryCatch(call, error = conditionMessage)
  setTimeLimit()
  testthat::expect_match(message, "time limit")
}

test_that("a time limit stops a serial loop", {
  g <- jit(function(n) {
    x <- 0.5
    for (i in seq_len(n)) for (j in seq_len(n)) x <- 3.9 * x * (1 - x)
    x
  }, strict = TRUE)
  before <- g(10)
  stops_at_time_limit(g(1e5))
  expect_identical(g(10), before)
})

test_that("a time limit stops a threaded loop", {
  local_threads(2L)
  g <- jit(function(n, steps) {
    out <- numeric(n)
    for (i in seq_len(n)) {
      x <- i / (n + 1)
      for (j in seq_len(steps)) x <- 3.9 * x * (1 - x)
      out[i] <- x
    }
    out
  }, strict = TRUE)
  before <- g(1000, 5000)
  expect_true(any(jit_explain(g)$threads))
  stops_at_time_limit(g(1000, 5e7))
  expect_identical(g(1000, 5000), before)
})

test_that("a time limit stops recursion", {
  fib <- function(n) if (n < 2) n else fib(n - 1) + fib(n - 2)
  g <- jit(fib, strict = TRUE)
  expect_identical(g(10), 55)
  stops_at_time_limit(g(52))
})

test_that("values survive frequent garbage collection", {
  f <- function(x) {
    y <- c()
    for (e in x[1:3]) y <- c(y, sqrt(e))
    list(a = x * 2, b = matrix(x, 2), y = y, u = runif(1) < 2)
  }
  g <- jit(f, strict = TRUE)
  x <- c(1, -1, 3:40)
  expected <- suppressWarnings(f(x))
  suppressWarnings(g(x))
  on.exit(gctorture(FALSE))
  actual <- suppressWarnings({
    gctorture2(step = 10L)
    value <- g(x)
    gctorture(FALSE)
    value
  })
  expect_identical(actual, expected)
})

test_that("a time limit stops a serial sum over a sequence that is not in memory", {
  g <- jit(function(n) sum(1 / sqrt(seq_len(n))), strict = TRUE, math = "exact")
  g(100L)
  on.exit(setTimeLimit())
  expect_error(
    {
      setTimeLimit(elapsed = 0.2)
      g(.Machine$integer.max)
    },
    "time limit"
  )
})
