# Calls of functions that are held in lists, or in variables that change.

steps <- list(function(v) v + 1, sqrt, function(v, by = 3) v / by)

test_that("a function in a record is inlined, in the function and in its callees", {
  model <- local({
    rate <- 0.9
    list(size = 3L, drift = function(v) v * rate, noise = function(n) stats::rnorm(n))
  })
  advance <- function(m, v) m$drift(v) + m[["noise"]](1L)
  expect_same(function(model, n) {
    v <- 1
    for (i in seq_len(n)) v <- model$drift(advance(model, v))
    v
  }, list(model, 50L), fast = TRUE, strict = FALSE)
})

test_that("so is each function of a list, however it is taken out", {
  expect_same(function(steps, x) {
    for (i in seq_along(x)) {
      x[i] <- steps[[i %% 3L + 1L]](abs(x[i]))
      for (step in steps) x[i] <- step(x[i])
      x[i] <- sum(sapply(steps, function(each) each(x[i])))
    }
    x
  }, list(steps, wave(30L)), fast = TRUE, strict = FALSE)
})

test_that("a recursion may call through a table", {
  operators <- list(add = `+`, times = function(a, b) a * b)
  value_of <- function(node) {
    if (is.list(node)) operators[[node$op]](value_of(node$left), value_of(node$right)) else node
  }
  tree <- list(op = "add", left = 2, right = list(op = "times", left = 3, right = 4))
  expect_adapts(function(tree) value_of(tree), list(tree))
})

test_that("functions that the function defines itself see its variables", {
  expect_same(function(n) {
    total <- 0
    rules <- list(function(i) total + i, function(i) total <<- total / 2)
    nargs()
    for (i in seq_len(n)) total <- rules[[i %% 2L + 1L]](i)
    total
  }, list(40L), strict = FALSE)
})

test_that("a variable that holds a function hides any other of its name", {
  step <- function(v) -1
  expect_same(function(items) {
    total <- 0
    for (step in items) total <- total + step(4)
    for (i in seq_along(items)) {
      sum <- items[[i]]
      total <- total + sum(4)
    }
    total
  }, list(steps), list(c(steps, list(2, list()))), strict = FALSE)
})

test_that("R calls a function that was not there before, or that has another environment", {
  scaler <- function(by) function(v) v * by
  f <- function(items, other) {
    total <- 0
    for (i in 1:60) {
      if (i == 20L) items[[2L]] <- other
      total <- total + items[[i %% 2L + 1L]](i)
    }
    total
  }
  pair <- lapply(2:3, scaler)
  expect_same(f, list(pair, scaler(5)), list(pair, function(v) parent.frame()$total),
              list(lapply(4:5, scaler), "no function"), list(pair, cumsum), strict = FALSE)
})

test_that("a closure that an outer loop makes is inlined into the inner one", {
  centred <- function(centre) function(v) (v - centre)^2
  g <- jit_anew(function(x) {
    total <- 0
    for (k in 1:3) {
      loss <- centred(x[k])
      total <- loss(total)
      for (v in x) total <- total + loss(v)
    }
    total
  })
  expect_identical(g(wave(30L)), g(wave(30L)))
  rows <- jit_explain(g)
  expect_identical(rows$mode[startsWith(rows$code, "for (v in x)")], "compiled")
  expect_false(any(startsWith(rows$code, "loss(v)")))
})

test_that("a recursion takes defaults, and an argument that it forces first", {
  total <- function(x, from = 1L, to = length(x)) {
    if (from == to) return(x[from])
    middle <- (from + to) %/% 2L
    total(x, to = middle, from) + total(x, middle + 1L, to)
  }
  expect_fast(function(x) total(x), list(wave(40L)))
  wander <- function(step, left) {
    if (step > 0.9 || left == 0L) step else step + wander(stats::runif(1L), left - 1L)
  }
  expect_fast(function(n) wander(stats::runif(1L), n), list(30L))
  idle <- function(step, left) if (left == 0L) 0 else idle(stats::runif(1L), left - 1L)
  expect_same(function(n) idle(0, n), list(30L))
})

test_that("an apply call is compiled although R runs the statement around it", {
  unknown <- function(value) list(value, ls(parent.frame()))
  f <- function(x) {
    count <- 0L
    first <- unknown(sapply(x, function(v) (count <<- count + 1L) * v))
    if (all(vapply(x, function(v) is.null(dim(v)), TRUE))) count <- -count
    data.frame(draws = replicate(count^2, stats::runif(1L)), first = first[[1L]], first[[2L]][1L])
  }
  expect_same(f, list(wave(20L)), list(c(1, NA)), list(numeric()), strict = FALSE)
  g <- jit_anew(f)
  g(wave(20L))
  rows <- jit_explain(g)
  expect_setequal(substr(rows$code[rows$mode == "compiled"], 1L, 6L),
                  c("sapply", "vapply", "replic"))
})
