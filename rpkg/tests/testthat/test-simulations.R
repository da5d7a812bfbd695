# Loops whose random numbers are drawn ahead, and the samplers of rcc's own.

study <- function(times, n, shift) {
  rejected <- 0
  for (k in seq_len(times)) {
    x <- rnorm(n, shift, 2)
    y <- x + rexp(n, 3)[sample(n, replace = TRUE)]
    statistic <- mean(log(y + 9)) / sd(x)
    if (pt(statistic, n - 1) > 0.85) rejected <- rejected + 1
  }
  rejected
}

test_that("a simulation runs on threads, with the results of its seed", {
  local_threads(2L)
  f <- function(times, n) replicate(times, median(cumsum(rnorm(n, runif(1L))) * rlnorm(n)))
  expect_fast(f, list(700, 300), list(3, 40000))
  g <- jit_anew(f, strict = TRUE)
  g(3000, 300)
  expect_true(any(jit_explain(g)$threads))
  expect_in_ir("%tape.*%heads.*launch", study, 300, 200, 3)
  expect_fast(study, list(300, 200, 3))
})

test_that("a guard that fails after draws that R never makes leaves R's seed", {
  local_threads(2L)
  expect_same(study, list(300, 200, 3), list(300, 200, -2), list(0, 200, 3), times = 2L)
  f <- function(times, limit) {
    out <- numeric(times)
    for (k in seq_len(times)) {
      out[k] <- rnorm(1L) + runif(1L)
      if (out[k] > limit) stop("too far at ", k)
    }
    out
  }
  for (limit in c(99, 4)) expect_same(f, list(40000, limit), times = 2L)
})

test_that("other generators keep their streams", {
  before <- RNGkind()
  on.exit(RNGkind(before[[1L]], before[[2L]], before[[3L]]))
  for (kinds in list(c("L'Ecuyer-CMRG", "Inversion"), c("Mersenne-Twister", "Kinderman-Ramage"),
                     c("Wichmann-Hill", "Box-Muller"))) {
    RNGkind(kinds[[1L]], kinds[[2L]])
    expect_same(study, list(100, 50, 3), times = 2L)
  }
})

simulation_program <- function() {
  draw <- function(n) {
    sprintf(any_of("rnorm(%s)", "rnorm(%s, s, 2)", "runif(%s, -1, i)", "rexp(%s, w[i])",
                   "rlnorm(%s, 0, w[i])", "rgamma(%s, w[i])", "rpois(%s, i / 9)", "rt(%s, 4)",
                   "rbinom(%s, 5, 0.3)", "sample(9, %s, TRUE)", "rchisq(%s, abs(s) + 1)"), n)
  }
  statement <- function(depth) {
    any_of(sprintf("s <- s / 2 + %s", draw("1")), sprintf("out[i] <- mean(%s)", draw("n")),
           sprintf("s <- max(%s - %s)", draw("3"), draw("1")), "out[i] <- s + out[i - 1]",
           sprintf("out[i] <- sum(%s * %s)", draw("n"), draw("n")), "s <- sum(sample(n, 2))",
           seldom(any_of("if (s > 1) next", "out[i] <- out[i] + s", "w[i + 1] <- 2",
                         sprintf("if (s > 0) s <- %s", draw("1")), "s <- sum(runif(i))"), "", 0.5),
           if (depth > 0L) {
             rep(sprintf("for (j in %s) { %s; %s }", any_of("1:n", "1:3", "seq_len(n - 20)"),
                         any_of("s <- s + j", statement(0L)), statement(0L)), 2L)
           })
  }
  code <- c("function(w, n) { out <- numeric(length(w)); s <- 0; for (i in 2:length(w)) {",
            statement(1L), statement(1L), any_of("", statement(1L)), "}; list(out, s) }")
  with_source(gsub("\\{ ;", "{", code))
}

test_that("random simulations draw what R draws", {
  local_threads(2L)
  ahead <- 0L
  count <- as.integer(Sys.getenv("RCC_TEST_PROGRAMS", "16"))
  for (seed in seq_len(count)) {
    set.seed(seed)
    f <- simulation_program()
    w <- runif(any_of(300L, 900L), 0.5, 2)
    ahead <- ahead + any(grepl("tape", suppressWarnings(c_code_of(f, w, 21))))
    expect_same(f, list(w, 21), list(replace(w, 200L, any_of(0, -1, NA)), 20), times = 1L)
  }
  expect_gt(ahead, count / 3)
})

test_that("each sampler takes its rare paths as R does", {
  calls <- expression(
    rnorm(n, 1, 2), rlnorm(n, 1, 0.3), rexp(n, 2), runif(n, 2, 3), rlogis(n, 1, 2), rt(n, 3),
    rgamma(n, rep_len(c(0.01, 0.6, 1, 1, 1.3, 3.7, 13.1, 1e4), n), 3), rchisq(n, 1),
    rbeta(n, rep_len(c(1.01, 2, 30), n), 2), rweibull(n, 1.4, 2),
    rbinom(n, rep_len(c(0, 1, 1, 9, 59), n), rep_len(c(0, 0.3, 0.5, 0.8, 1, 1), n))
  )
  for (call in calls) expect_fast(with_body(function(n) NULL, call), list(3e5))
})

test_that("parameters that make R draw nothing, or warn, do so here", {
  for (call in expression(rnorm(n, a, b), rlnorm(n, a, b), runif(n, a, b), rexp(n, b))) {
    f <- with_body(function(n, a, b) NULL, call)
    for (odd in list(0, Inf, -1, NA_real_, c(1, 0))) {
      expect_same(f, list(40, 0, odd), list(1, odd, 2), times = 2L)
    }
  }
})

test_that("a few picks without replacement are R's", {
  f <- function(n) replicate(200, c(sample(n, 5), sample(3), sample(c(2.5, 7, 9), 2)))
  expect_fast(f, list(5L), list(7L), list(70000L))
  expect_same(f, list(4L), times = 1L)
})
