summarise <- function(x) {
  y <- exp(x / 10) * sin(x)
  list(y, sum(y), mean(y), var(y), max(y), which.max(round(y)), sum(y > 0), prod(cos(y / 100)))
}

test_that("set_threads() returns the old count", {
  local_threads(3L)
  expect_identical(expect_invisible(set_threads(2)), 3L)
  expect_identical(set_threads(1L), 2L)
})

test_that("RCC_NUM_THREADS sets the default", {
  expect_identical(in_new_process(rccjit::set_threads(1), env = "RCC_NUM_THREADS=3"), 3L)
  expect_gte(in_new_process(rccjit::set_threads(1), env = "RCC_NUM_THREADS=none"), 1L)
})

test_that("results do not depend on the number of threads", {
  local_threads(1L)
  x <- wave(300007L)
  for (math in c("exact", "accurate", "fast")) {
    g <- jit(summarise, strict = TRUE, math = math)
    results <- lapply(c(1L, 2L, 4L), function(n) {
      set_threads(n)
      value <- g(x)
      expect_identical(any(jit_explain(g)$threads), n > 1L)
      value
    })
    serial <- jit(summarise, strict = TRUE, math = math, parallel = FALSE)
    results <- c(results, list(serial(x)))
    expect_false(any(jit_explain(serial)$threads))
    for (other in results[-1L]) expect_true(is_same(other, results[[1L]]), label = math)
  }
})

test_that("threaded reductions find the first extreme, and notice NA", {
  local_threads(4L)
  x <- rep_len(c(3L, 9L, -4L, 9L, -4L), 400003L)
  f <- function(x) {
    list(which.max(x), which.min(x), range(x), sum(x), any(x > 9), max(x, na.rm = TRUE))
  }
  expect_fast(
    f, list(x), list(replace(x, 399999L, NA)), list(x / 2), list(replace(x / 2, 200000L, NaN)),
    list(replace(x / 2, c(7L, 300000L), c(NA, Inf)))
  )
})

test_that("iterations have temporaries of their own", {
  local_threads(4L)
  expect_fast(function(m) {
    out <- matrix(0, nrow(m), 2)
    for (i in seq_len(nrow(m))) {
      row <- cumsum(m[i, ])
      row[1] <- i
      out[i, ] <- c(max(row), length(row[row > 0]))
    }
    list(out, i, row)
  }, list(matrix(wave(2e5), ncol = 40L)))
})

test_that("loops whose iterations depend on each other stay in order", {
  local_threads(4L)
  n <- 60000L
  bodies <- alist(
    x[i] <- x[i + 1] * 0.5, x[i + 1] <- x[i] * 0.5 + 1, x[i + k] <- x[i] + 1, x[n + 1 - i] <- x[i],
    x[at[i]] <- x[at[i]] + i, x[i %/% 2 + 1] <- i, x[i] <- x[i] - x[k], x[1] <- x[i] + 1,
    x[i] <- x[2 * i] + 1, x[i + 0:1] <- x[i] + 1:2, x[i * (k - 5) + 1] <- i,
    if (x[i] > 9.99) k <- i, k <- k + x[i], if (x[i] > 9.9999) break else x[i] <- 0
  )
  for (statement in bodies) {
    f <- function(x, at, n, k) NULL
    body(f) <- bquote({
      for (i in seq_len(n)) .(statement)
      list(x, k, i)
    })
    expect_fast(f, list(wave(2L * n), rep_len(c(5L, 1L, 900L), n), n, 5))
  }
})

test_that("the first failing iteration decides the error", {
  local_threads(4L)
  expect_same(function(x) {
    y <- numeric(length(x))
    for (i in seq_along(x)) y[i] <- if (x[i] > 50) stop("at ", i) else exp(x[i])
    y
  }, list(replace(wave(2e5), c(70000L, 150000L, 199999L), 99)), times = 2L)
})

test_that("a forked child runs on one thread", {
  skip_if_not_installed("parallel")
  local_threads(2L)
  g <- jit(summarise, strict = TRUE)
  x <- wave(3e5)
  expected <- g(x)[-1L]
  job <- parallel::mcparallel({
    list(g(x)[-1L], any(jit_explain(g)$threads), jit(function(x) max(x * 2))(x))
  })
  outcome <- parallel::mccollect(job, wait = FALSE, timeout = 60)
  if (is.null(outcome)) tools::pskill(job$pid, tools::SIGKILL)
  expect_identical(outcome[[1L]], list(expected, FALSE, max(x * 2)))
})

test_that("a loop is threaded although R may look at its variable afterwards", {
  local_threads(2L)
  f <- function(x) {
    frame <- environment()
    y <- numeric(length(x))
    for (i in seq_along(x)) y[i] <- sqrt(x[i])
    list(frame$i, y)
  }
  expect_same(f, list(numeric()), list(c(1:99, -1, 1:99)), strict = FALSE, times = 2L)
  x <- abs(wave(3e6))
  g <- jit(f)
  expect_identical(g(x), f(x))
  expect_true(any(jit_explain(g)$threads))
})
