# The bets on integers. Each test shows that its bet was made, then loses it.

edit_distance <- function(a, b, step) {
  above <- 0:length(b)
  for (i in seq_along(a)) {
    row <- rep(i, length(above))
    for (j in seq_along(b)) {
      row[j + 1] <- min(above[j + 1] + step, row[j] + step, above[j] + (a[i] != b[j]))
    }
    above <- row
  }
  above
}

test_that("small integers are added without tests, and others as before", {
  a <- as.integer(wave(30L))
  code <- c_code_of(edit_distance, a, rev(a), 1L)
  expect_match(code, "rcc_is_small")
  expect_false(grepl("_fits", code))
  for (step in c(1L, -3L, 4000000L, 200000000L, -200000000L, NA)) {
    expect_same(edit_distance, list(a, rev(a), step), times = 2L)
  }
  expect_same(edit_distance, list(a, c(a, NA), 1L), times = 2L)
})

test_that("large integers cost a stencil neither its answer nor its kernel", {
  spread <- function(m, steps) {
    i <- 2:(nrow(m) - 1)
    for (s in seq_len(steps)) m[i, ] <- m[i - 1, ] + m[i, ] - m[i + 1, ] + m[i, ]
    m
  }
  m <- matrix(as.integer(wave(600L)), 30L)
  expect_match(c_code_of(spread, m, 2), "rcc_is_small")
  for (steps in c(3, 20, 40)) expect_same(spread, list(m, steps), times = 2L)
  g <- jit(spread, strict = TRUE)
  expect_identical(g(replace(m, 5L, NA), 2), spread(replace(m, 5L, NA), 2))
  expect_match(as.character(jit_inspect(g)), "rcc_foreach.*rcc_foreach")
})

test_that("a subscript that mixes a stored integer with a double is checked before the loop", {
  pack <- function(weight, room, first) {
    best <- numeric(room + 1)
    for (i in seq_along(weight)) {
      for (r in seq_len(room - first) + first) best[r + 1] <- best[r + 1 - weight[i]] + i
    }
    best
  }
  weight <- rep(1:5, 4L)
  expect_false(grepl("for \\(.*for \\([^}]*rcc_within", c_code_of(pack, weight, 40, 5)))
  expect_same(pack, list(weight, 40, 5), list(weight, 40, 2), list(c(weight, NA), 40, 5),
              list(weight, 40, 40), times = 2L)
})

test_that("a running extreme is scanned in lanes, whatever the length and the step", {
  a <- as.integer(wave(30L))
  expect_match(c_code_of(edit_distance, a, rev(a), 1L), "rcc_scan_extremes")
  set.seed(1)
  calls <- lapply(c(0, 17:26, 70), function(n) list(sample(3L, 20L, TRUE), sample(3L, n, TRUE), 2L))
  on_each(expect_same, edit_distance, calls, times = 1L)

  best_path <- function(gain, toll) {
    best <- matrix(0L, nrow(gain) + 1, ncol(gain) + 1)
    for (j in seq_len(ncol(gain))) for (i in seq_len(nrow(gain))) {
      best[i + 1, j + 1] <- max(best[i, j + 1] - toll, 0L, best[i, j] + gain[i, j],
                                best[i + 1, j] - toll)
    }
    best
  }
  gain <- matrix(sample(-20:20, 43L * 9L, TRUE), 43L)
  expect_match(c_code_of(best_path, gain, 1L), "rcc_scan_extremes")
  for (toll in c(0L, 1L, 7L, -2L, NA)) expect_same(best_path, list(gain, toll), times = 2L)
  expect_same(best_path, list(replace(gain, 100L, NA), 1L), list(gain * 10000000L, 1L), times = 2L)
})

test_that("a running extreme stays in its loop if anything else reads it", {
  twice <- function(x) {
    d <- integer(length(x) + 2)
    for (r in 1:2) for (j in seq_along(x)) d[j + 2] <- min(x[j] + d[j] + 1L, d[j + 1] + 1L)
    for (r in 1:2) for (j in seq_along(x)) d[j + 1] <- min(x[j] + r + d[j], d[j] + 1L)
    d
  }
  x <- as.integer(wave(40L))
  expect_false(grepl("rcc_scan_extremes", c_code_of(twice, x)))
  expect_fast(twice, list(x))
})
