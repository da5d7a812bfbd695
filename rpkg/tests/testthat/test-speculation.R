# Lanes, threads and split loops run iterations that R never reaches. Those may never end.

expect_stops <- function(call, message) {
  on.exit(setTimeLimit())
  setTimeLimit(elapsed = 60)
  expect_error(call, message)
}

doublings <- function(x) {
  out <- numeric(length(x))
  for (i in seq_along(x)) {
    v <- x[i]
    k <- 0
    while (v < 100) {
      v <- v * 2
      k <- k + 1
    }
    if (k > 10) stop("too slow at ", i)
    out[i] <- k
  }
  out
}

test_that("an endless lane, or a later element, does not keep an error from being raised", {
  for (threads in 1:2) {
    local_threads(threads)
    for (gap in c(1L, 9L)) {
      g <- jit(doublings)
      expect_identical(g(rep(1, 4000L)), rep(7, 4000L))
      expect_compiled(g)
      expect_stops(g(replace(rep(1, 4000L), 2001L + c(0L, gap), c(1e-5, 0))), "too slow at 2001")
    }
  }
})

test_that("the head of a split loop does not run far ahead of an error in its tail", {
  g <- jit(function(m) {
    total <- 0
    for (i in seq_along(m)) {
      s <- 0
      for (j in seq_len(m[i])) for (k in seq_len(m[i])) s <- s + sqrt(j + k)
      total <- total + s
      if (total > 1000) stop("over at ", i)
    }
    total
  })
  g(rep(1, 30L))
  expect_match(jit_inspect(g, "ir"), "rcc_speculate", all = FALSE)
  expect_stops(g(c(1, 2, 3, 30, 1e6, 1e6, 1e6, rep(1, 20L))), "over at 4")
})

test_that("an endless argument is not evaluated ahead of a check that comes first", {
  endless <- function(v) {
    while (v < 100) v <- v * 2
    v
  }
  insist <- function(ok) stopifnot(ok)
  use <- function(ok, value) {
    insist(ok)
    value
  }
  g <- jit(function(x) use(x > 0, endless(x)), strict = TRUE)
  expect_identical(g(1), 128)
  expect_identical(slow_parts(g), character())
  expect_stops(g(0), "ok is not TRUE")
})
