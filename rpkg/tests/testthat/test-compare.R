# The verdict and the figures of a comparison with R.

compared <- function(...) {
  verdict <- utils::capture.output(figures <- expect_invisible(jit_compare(...)))
  c(figures, verdict = paste(trimws(verdict), collapse = " "))
}

noisy <- function(n) {
  s <- 0
  for (i in seq_len(n)) s <- s + rnorm(1L)
  cat("sum", s, "\n")
  warning("careful")
  message("done")
  list(s = s, again = function() s)
}

test_that("it gives a verdict and figures, and nothing else", {
  set.seed(3)
  seed <- .Random.seed
  expect_silent(result <- compared(noisy, runif(1L) + 99))
  expect_named(result, c("identical", "difference", "r", "first", "warm", "speedup", "verdict"))
  expect_identical(result[1:2], list(identical = TRUE, difference = ""))
  expect_match(result$verdict, "^Identical to R[.] .*: R .* ms, first call .*, warm call")
  expect_identical(result$speedup, result$r / result$warm)
  expect_true("compiled" %in% jit_explain(jit_compare)$mode)
  runif(1L)
  after <- .Random.seed
  set.seed(3)
  runif(2L)
  expect_identical(after, .Random.seed)
})

test_that("it shows the first difference", {
  f <- function(x) list(size = length(x), y = exp(x))
  x <- wave(2000L)
  g <- jit(f, math = "accurate")
  result <- compared(g, x)
  expect_false(result$identical)
  place <- sprintf("`value$y[%d]` was ", which(g(x)$y != exp(x))[[1L]])
  expect_match(result$verdict, paste("NOT identical to R.", place), fixed = TRUE)
})

test_that("it does not blame the compiler for a function that changes", {
  calls <- 0
  result <- compared(function() calls <<- calls + 1)
  expect_identical(result$identical, NA)
  expect_match(result$verdict, "R itself does not do the same twice. `value` was 1, and then 2")
})

test_that("it says so if both fail", {
  expect_match(compared(function(x) stop("no ", x), 1)$verdict, "both stop with an error: no 1")
  expect_error(jit_compare(sum, 1), class = "rcc_argument_error")
})

test_that("a difference is found wherever it is", {
  looped <- function(n) {
    self <- environment()
    list(self, y ~ x)
  }
  expect_null(first_difference(looped(1), looped(1), "v"))
  expect_match(first_difference(looped(1), looped(2), "v"), "`v[[1]]$n` was 1", fixed = TRUE)
  expect_match(first_difference(c(1, 0), c(1, -0), "v"), "`v[2]` was 0, and then -0", fixed = TRUE)
  expect_match(first_difference(1L, 1, "v"), "`v` was 1L, and then 1", fixed = TRUE)
  expect_match(first_difference(c(a = 1), c(b = 1), "v"), "`attributes(v)$names` was", fixed = TRUE)
  expect_match(first_difference(list(a = 1), list(b = 1), "v"), "`names(v)` was", fixed = TRUE)
  expect_match(first_difference(quote(f(x)), quote(f(y)), "v"), "`v[[2]]", fixed = TRUE)
  expect_match(first_difference(iris, iris[150:1, ], "v"), "`v$Sepal.Length[1]`", fixed = TRUE)
})
