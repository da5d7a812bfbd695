# A closure that is handed to a function of a package is compiled, though it has no loop.

# nolint start: object_usage_linter.
expect_solved <- function(f, ...) {
  g <- jit_anew(f)
  report(unlist(lapply(1:2, function(k) differences(f, g, list(...)))), body(f))
  expect_match(as.character(jit_inspect(g)), "7.125", fixed = TRUE)
}

test_that("a literal, a variable and the result of a call are compiled", {
  expect_solved(function() optimize(function(x) (x - 7.125)^2, c(0, 10)))
  expect_solved(function(y) {
    loss <- function(p) sum((y - p[1L])^2) + (p[2L] - 7.125)^2
    list(optim(c(0, 0), loss), stats::nlminb(c(0, 0), loss))
  }, wave(5L))
  shifted <- function(by) function(x) x^3 - 7.125 * by
  expect_solved(function() uniroot(shifted(2), c(0, 9))$root)
  density <- function(x, rate) exp(-rate * x) * 7.125
  area <- function(rate) integrate(density, 0, 5, rate = rate)
  expect_solved(function() area(2))
})

test_that("a formula that stands for a function finds what R would find", {
  home <- environment()
  slow <- function(n) {
    total <- 0
    for (i in seq_len(n)) total <- total + 7.125 / i
    total
  }
  as_function <- getExportedValue("rlang", "as_function")
  expect_solved(function() vapply(1:3, as_function(~ slow(.x)), 0))
  kept <- jit(function() as_function(~ slow(.x)))()
  assign("slow", function(n) -n, home)
  expect_identical(kept(2), -2)
})

test_that("the solver sees the closure as it was written, and its conditions", {
  expect_same(function() {
    gap <- function(x) if (x > 3) stop("too far") else x - 5
    list(identical(Vectorize(gap)(1:2), c(-4, -3)), try(uniroot(gap, c(0, 9)), silent = TRUE))
  }, strict = FALSE)
})
# nolint end
