# Where compiled code may round otherwise than R, no clock chooses which of them runs.

# `a * a - b` is 0 in R, and 2^-60 by a fused multiply-add. Each `f` computes it `n` times.
expect_one_answer <- function(f) {
  g <- jit(f, math = "fast")
  answers <- g(10000L, 1 + 2^-30, 1 + 2^-29)
  testthat::expect_length(unique(answers[-(1:100)]), 1L) # Guards settle in the first few.
  rows <- jit_explain(g)
  testthat::expect_identical(rows$mode[startsWith(rows$code, "for (i in 1:2)")], "compiled")
}

test_that("a tiny loop is not given back to R", {
  expect_one_answer(function(n, a, b) {
    list(a, b)
    answers <- numeric(n)
    for (k in as.expression(seq_len(n))) { # Only R can walk over that.
      for (i in 1:2) answer <- a * a - b
      answers[k] <- answer
    }
    answers
  })
})

test_that("a short callee is always compiled", {
  residual <- function(a, b) {
    eval(list(a, b))
    for (i in 1:2) answer <- a * a - b
    answer
  }
  expect_one_answer(function(n, a, b) {
    answers <- numeric(n)
    for (k in seq_len(n)) answers[k] <- residual(a, b)
    answers
  })
})

test_that("a loop that leaves in every iteration is given back, by their count", {
  g <- jit(function(n, words) {
    force(environment())
    out <- character(n)
    for (i in n:1) out[i] <- words[i %% 2 + 1]
    out
  }, math = "accurate")
  expect_identical(g(5000, noquote(c("a", "b"))), rep(c("b", "a"), 2500L))
  expect_match(jit_explain(g)$reason, "keeps needing R", all = FALSE)
})
