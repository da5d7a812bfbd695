# What the C of a package computes, and when it stands back.

ways <- both_ways(r"(
rate <- 0.25
table <- cumsum(rexp(40) * 0 + 1)
half <- function(v) v / 2

sums <- function(x, k = 2) {
  declare(type(x = double(n)))
  if (k < 0) stop("`k` is negative")
  y <- numeric(length(x))
  for (i in seq_along(x)) y[i] <- half(x[i]) * k + x[i] * rate
  list(y = y, all = c(sum = sum(y), mean = mean(y)), big = sum(y > 1), kind = "su\"??/\\")
}
walk <- function(n, sd) {
  declare(type(n = integer(1), sd = double(1)))
  x <- numeric(n)
  for (t in seq_len(n)) x[t] <- rnorm(1) + sqrt(sd - t)
  invisible(x)
}
grows <- function(x, n) {
  declare(type(x = integer(n), n = integer(1)))
  for (i in 1:n) x[i] <- x[i] + i
  x
}
products <- function(a, v) {
  declare(type(a = double(n, m), v = double(m)))
  fit <- solve(crossprod(a), v)
  square <- matrix(v[1:4], 2, dimnames = list(c("a", "b"), NULL))
  structure(list(a %*% fit, t(a), square, order(v), median(v)), class = "fit", size = dim(a))
}
depth <- function(n) {
  declare(type(n = double(1)))
  if (n <= 0) 0 else 1 + depth(n - 1)
}
chatty <- function(x, verbose = FALSE) {
  declare(type(x = double(1), table = double(n)))
  x <- x + runif(1) + table[3]
  if (verbose) cat("at", x, "\n")
  x + dpois(x - x + 0.5 * (x > 100), 2)
}
spins <- function(n) {
  declare(type(n = double(1)))
  while (n > 0) n <- n + 1 - 1
  n
}
`odd "name"` <- function(M_PI, x) {
  declare(type(M_PI = double(1), x = logical(n)))
  for (each in x) M_PI <- M_PI + each
  M_PI
}
)")

test_that("declared types run in C, with R's results", {
  for (x in list(wave(7L), 3, numeric(), c(1, NA, NaN, Inf), wave(200000L))) {
    expect_built(ways, "sums", x)
  }
  expect_built(ways, "sums", wave(5L), 0.1)
  expect_built(ways, "walk", 50L, 60)
  expect_built(ways, "products", matrix(tan(1:60), 12L), wave(5L))
  expect_built(ways, "depth", 100)
  expect_built(ways, "chatty", 1)
  expect_built(ways, "odd \"name\"", 1, c(TRUE, FALSE, TRUE))
})

test_that("a call that loses a bet runs the cautious version", {
  for (n in c(3L, 9L)) expect_built(ways, "grows", c(5L, NA, 1L, 2L), n)
})

test_that("R runs arguments of other types", {
  for (x in list(1:3, c(a = 1), matrix(0.5, 2L, 2L), "a", NULL, as.difftime(1, units = "days"))) {
    expect_built(ways, "sums", x, who = "not as declared: x")
  }
  expect_built(ways, "sums", who = "not as declared: x")
  expect_built(ways, "sums", 1, c(1, 2), who = "not as declared: k")
})

test_that("after a failed guard, errors, warnings, output and draws are R's", {
  expect_built(ways, "sums", 1, -1, who = "guard")
  expect_built(ways, "walk", 50L, 20, who = "guard")
  expect_built(ways, "grows", c(1L, .Machine$integer.max), 2L, who = "guard")
  expect_built(ways, "products", matrix(1, 6L, 5L), wave(5L), who = "guard")
  expect_built(ways, "chatty", 1, TRUE, who = "guard")
  expect_built(ways, "chatty", 200, who = "guard")
  expect_true(tryCatch(ways$built$depth(1e7), error = function(too_deep) TRUE))
})

test_that("an argument is evaluated once, and where R would", {
  twice <- function(f) {
    set.seed(1)
    output <- utils::capture.output(value <- f(print(4L), 9 + runif(1)))
    list(output, value, f(2L + 1L, 50), get(".Random.seed", globalenv()))
  }
  expect_identical(twice(ways$built$walk), twice(ways$plain$walk))
  expect_identical(who_runs(ways$built$walk(2L + 1L, 50)), "C")
  expect_identical(who_runs(ways$built$sums(runif(3L), runif(1L))), "C")
  expect_identical(ways$built$walk(0L + 0L, stop("unused")), numeric())
})

test_that("a generator that cannot be put back is left to R", {
  old <- RNGkind(normal.kind = "Box-Muller")
  on.exit(RNGkind(normal.kind = old[[2L]]))
  expect_built(ways, "walk", 5L, 3, who = "generator")
})

test_that("a time limit stops the C", {
  on.exit(setTimeLimit())
  setTimeLimit(elapsed = 0.2, transient = TRUE)
  expect_error(ways$built$spins(1), "time limit")
})

test_that("a fork does without threads", {
  x <- wave(200000L)
  expected <- ways$built$sums(x)
  job <- parallel::mcparallel(ways$built$sums(x))
  expect_identical(parallel::mccollect(job, wait = FALSE, timeout = 20)[[1L]], expected)
})

test_that("the collector finds all that the C has made", {
  a <- matrix(tan(1:30), 6L)
  x <- wave(600L)
  expected <- list(ways$built$products(a, x[1:5]), ways$built$sums(x + 0))
  gctorture(TRUE)
  found <- list(ways$built$products(a, a[1L, ] * 0 + x[1:5]), ways$built$sums(x + 0))
  gctorture(FALSE)
  expect_identical(found, expected)
})

test_that("a method, or an edited copy, is obeyed", {
  edited <- ways$built$sums
  body(edited)[[length(body(edited))]] <- quote(-y)
  expect_identical(edited(4), -5)
  expect_identical(ways$built$sums(4)$y, 5)
  assign("mean.numeric", function(x) -1, globalenv())
  on.exit(rm("mean.numeric", envir = globalenv()))
  expect_identical(ways$built$sums(4)$all[["mean"]], -1)
})

test_that("stale C never runs", {
  code <- c("k <- 2", "inner <- function(x) x + 0.1", "same <- function(x) {",
            "declare(type(x = double(1)))", "x * k }",
            "own <- function(x) { declare(type(x = double(1))); x - 1 }",
            "calls <- function(x) { declare(type(x = double(1))); inner(x) }",
            "hidden <- function(x) { declare(type(x = double(1))); sqrt(x) }",
            "gone <- function(x) { declare(type(x = double(1))); x }")
  compile_package(path <- new_package(code))
  code <- sub("0.1", "0.10000000000000002", sub("x - 1", "x - 2", sub("k <- 2", "k <- 3", code)))
  writeLines(c(code[-9L], "sqrt <- function(x) -x # A comment changes nothing."),
             file.path(path, "R", "code.R"))
  built <- install_package(path, "-O1")
  expect_identical(c(built$same(1), built$own(1), built$calls(0), built$hidden(4)),
                   c(3, -1, 0.10000000000000002, -4))
  expect_identical(who_runs(built$same(1)), "C")
})

test_that("flags that change arithmetic leave the work to R, and contraction is off", {
  code <- "f <- function(x, y) { declare(type(x = double(n), y = double(1))); x * x - y }"
  x <- rep(1 + 2^-30, 40L)
  for (flags in c("-ffinite-math-only", "-mlong-double-64")) {
    expect_built(both_ways(code, flags = flags), "f", x, 1 + 2^-29, who = "other arithmetic")
  }
  expect_built(both_ways(code, flags = "-O2 -march=native"), "f", x, 1 + 2^-29)
})

test_that("random programs agree with R", {
  count <- as.integer(Sys.getenv("RCC_TEST_PROGRAMS", "16")) %/% 2L
  who <- unlist(lapply(c("mixed", "kernels"), expect_random_package, seq_len(count)))
  expect_gt(sum(who == "C"), count / 2)
})
