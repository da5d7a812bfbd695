test_that("a function saved in format 1 still runs, compiled", {
  g <- readRDS(test_path("fixtures", "format-1.rds"))
  expect_identical(g(c(1.5, 2.5)), 8)
  expect_identical(g(1:40, k = 3L), 2460)
  expect_identical(unique(jit_explain(g)$mode), "compiled")
})

test_that("a function saved in format 2 still runs, with its regions", {
  g <- readRDS(test_path("fixtures", "format-2.rds"))
  expect_identical(g(c(1.5, 2.5), "squares"), 8.5)
  expect_identical(g(c(1, -2, 3)), -1)
  expect_identical(jit_explain(g)$mode, c("interpreted", "compiled"))
})

test_that("a function saved in format 3 still runs, with its callbacks and its callees", {
  g <- readRDS(test_path("fixtures", "format-3.rds"))
  expect_identical(g(c(1, 20, 3)), 14 + 5 + 24)
  expect_setequal(jit_explain(g)$mode, c("interpreted", "compiled", "callback"))
  expect_identical(g(c(1, 20), "twice"), 2 * (11 + 5 + 21))
  expect_error(g(1, start = 5L), class = "rcc_type_error")
})

test_that("a function saved in format 4 still runs, on its device", {
  g <- readRDS(test_path("fixtures", "format-4.rds"))
  expect_identical(g(wave(100L)), wave(100L) + 1)
  expect_match(jit_explain(g)$device, "^opencl")
})

test_that("a function that has been saved still evaluates its defaults in compiled code", {
  f <- function(n, step = 0.5, start = n * 2) {
    for (i in seq_len(n)) start <- start + step
    start
  }
  g <- unserialize(serialize(jit(f, strict = TRUE), NULL))
  expect_identical(g(30L), f(30L))
  expect_identical(slow_parts(g), character())
})
