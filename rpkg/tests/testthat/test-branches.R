# Serial loops with branches, which run a block at a time in lanes.

concordance <- function(x, y) {
  same <- opposite <- tied <- 0
  for (i in 2:length(x)) for (j in 1:(i - 1)) {
    product <- (x[i] - x[j]) * (y[i] - y[j])
    if (product > 0) same <- same + 1 else if (product < 0) opposite <- opposite + 1 else next
    tied <- tied - 1
  }
  c(same, opposite, tied)
}

cheapest <- function(cost, limit) {
  best <- Inf
  at <- 0L
  for (k in seq_along(cost)) if (cost[k] + limit < best) {
    best <- cost[k] + limit
    at <- k
  }
  c(best, at)
}

test_that("counts under conditions have lanes and threads, and stop at NA as R does", {
  local_threads(2L)
  f <- function(x, cut) {
    above <- 0
    for (i in seq_along(x)) for (j in seq_along(x)) if (x[i] - x[j] > cut) above <- above + 1
    above
  }
  expect_in_ir("launch.*%events.*reduce %above", f, wave(700L), 3)
  expect_fast(f, list(wave(700L), 3), list(wave(17L), 0))
  expect_same(f, list(wave(700L), 3), list(replace(wave(700L), 600L, NA), 3), times = 2L)
  expect_same(concordance, list(round(wave(600L)), rev(wave(600L))),
              list(c(wave(600L), Inf, Inf), wave(602L)), list(wave(600L), wave(599L)), times = 2L)
})

test_that("an integer count that overflows warns as in R", {
  f <- function(x, count) {
    for (k in 1:2) for (value in x) if (value > 0) count <- count + 1L
    count
  }
  expect_same(f, list(wave(900L), 0L), list(wave(900L), .Machine$integer.max - 600L), times = 2L)
})

test_that("a running extreme takes the first or the last of equals, as it is written", {
  expect_in_ir("rcc_find_least", cheapest, wave(1200L), 1)
  last <- with_body(cheapest, str2lang(sub("< best", "<= best", deparse1(body(cheapest), "\n"))))
  for (f in list(cheapest, last)) {
    expect_same(f, list(round(wave(1200L)), 1), list(rep(Inf, 600L), 1), list(1200:1 + 0, 0.5),
                list(c(0, -0, wave(600L)^2), -0), list(c(wave(600L), NaN), 1), times = 2L)
  }
})

test_that("a running extreme of a nest has threads", {
  local_threads(2L)
  for (step in expression(most <- max(most, gap), if (gap < most) most <- gap)) {
    f <- with_body(function(x, most) NULL, bquote({
      for (i in seq_along(x)) for (j in seq_len(i)) {
        gap <- x[i] * x[j]
        .(step)
      }
      most
    }))
    expect_in_ir("reduce %most", f, wave(900L), 0.5)
    expect_same(f, list(wave(900L), 0.5), list(round(wave(900L) / 99), -0.5), list(wave(900L), NaN),
                list(c(wave(800L), NaN, wave(99L), NA), 0.5), times = 2L)
  }
})

test_that("a `while` loop that steps to a bound is as good as `for`", {
  f <- function(x, from, to) {
    y <- numeric(length(x))
    while (from <= to) {
      y[from] <- sqrt(x[from])
      from <- from + 3
    }
    list(y, from)
  }
  expect_in_ir("launch[^}]*rcc_sqrt", f, wave(900L)^2, 2, 900)
  expect_fast(f, list(wave(900L)^2, 2, 900), list(wave(900L)^2, 1, 898), list(wave(900L), 9, 2))
  expect_same(f, list(wave(900L), 2, 900), list(wave(900L)^2, 2, 910), times = 2L)
})

test_that("a store that a later iteration loads is seen by it, whatever the distance", {
  f <- function(x, lag) {
    for (i in 601:1200) if (x[i - lag] + 1 < x[i]) x[i] <- x[i - lag] + 1
    x
  }
  expect_in_ir("%aside", f, wave(1800L), 3L)
  calls <- lapply(c(3L, -3L, 0L, 1L, 511L, 512L, 513L, -600L, -601L), function(lag) {
    list(wave(1800L), lag)
  })
  on_each(expect_same, f, calls, times = 1L)
})

branching_program <- function() {
  number <- function() {
    any_of("x[i]", "x[i]", "y[i]", "k[i]", "x[i + 1]", "(x[i] - y[i])", "x[n - i]", "a", "i",
           "z[i]", "z[i + 1]", "abs(y[i] * a)", "best", "z[7]", "x[k[i]]", "sqrt(y[i] + 9)")
  }
  test <- function() {
    one <- function() paste(number(), any_of("<", ">", "<=", ">=", "==", "!="), number())
    any_of(one(), one(), paste(one(), any_of("&&", "||", "&"), one()), "is.na(x[i])", "i > 5",
           "k[i] == 2L", "x[i] > 9.99")
  }
  action <- function(depth) {
    value <- number()
    any_of("count <- count + 1", "count <- count + 1", "whole <- whole + 2L", "last <- i",
           sprintf("z[%s] <- %s", any_of("i", "i", "i + 1", "7"), value), "k[i] <- 3L",
           sprintf("if (%1$s %2$s best) { best <- %1$s; last <- i }", value, any_of("<", ">=")),
           sprintf(any_of("best <- max(best, %s)", "best <- min(%s, best)", "z[i] <- min(z[i], %s)",
                          "if (%1$s > best) best <- %1$s", "count <- count + (%s > 0)"), value),
           seldom(any_of("next", "break"), "last <- a"),
           if (depth > 0L) rep(branch(depth - 1L), 4L))
  }
  branch <- function(depth) {
    sprintf("if (%s) { %s } else { %s }", test(), action(depth), any_of("", action(depth)))
  }
  head <- any_of("for (i in 1:(n - 1)) {", "for (i in (n - 1):1) {",
                 "i <- 0; while (i < n - 1) { i <- i + 1", "i <- n; while (i >= 3L) { i <- i - 2L")
  with_source("function(x, y, k, a) { n <- length(x); z <- rev(y); count <- best <- last <- 0",
              "whole <- 0L; for (r in 1:2) {", head,
              any_of(branch(2L), branch(1L), action(0L)), any_of("", "", branch(0L)),
              "} }; list(z, k, count, whole, best, last, i) }")
}

test_that("random loops with branches do what R does", {
  converted <- 0L
  count <- as.integer(Sys.getenv("RCC_TEST_PROGRAMS", "16"))
  for (seed in seq_len(count)) {
    set.seed(seed)
    f <- branching_program()
    n <- any_of(70L, 600L, 1100L)
    usual <- list(round(wave(n), any_of(0L, 3L)), round(runif(n, -9, 9)), sample(4L, n, TRUE), 0.5)
    odd <- usual
    odd[[any_of(1L, 2L, 3L)]][sample(n, 1L)] <- NA
    converted <- converted + any(grepl("events", try(do.call(c_code_of, c(f, usual)), TRUE)))
    expect_same(f, usual, odd, times = 1L)
  }
  expect_gt(converted, count / 3)
})
