# A compiled function is a function like any other, to S3, S4 and Reference Classes.

total <- function(x) {
  s <- 0
  for (v in x) s <- s + v
  s
}

test_that("a compiled function has exactly the attributes of its original", {
  marked <- structure(total, unit = "m", class = c("measure", "function"))
  declared <- structure(function(x) {
    declare(type(x = double(n)))
    x
  }, unit = "m")
  for (f in list(total, marked, declared, with_source("function(x) x"), stats::ecdf(1:3), print)) {
    expect_identical(attributes(jit(f)), attributes(f))
    expect_identical(attributes(jit(jit(f))), attributes(f))
  }
  expect_identical(quantile(jit(stats::ecdf(1:9))), quantile(stats::ecdf(1:9)))
})

test_that("is_jitted() tells what jit() returned from anything else", {
  expect_true(is_jitted(jit(total)))
  expect_true(is_jitted(jit(print)))
  for (other in list(total, sum, NULL, 1, quote(f(x)), function() if (1L) 2)) {
    expect_false(is_jitted(other))
  }
})

test_that("S4, Reference Classes, mle() and trace() take a compiled function", {
  seen <- in_new_process(input = total, {
    environment(input) <- globalenv()
    g <- rccjit::jit(input)
    modes <- function() unique(rccjit::jit_explain(g)$mode)
    setGeneric("total", function(x) standardGeneric("total"))
    setMethod("total", "numeric", g)
    setClass("Model", representation(f = "function"))
    scaled <- setClass("Scaled", contains = "function", representation(by = "numeric"))
    kept <- rccjit::jit(scaled(input, by = 2))
    counter <- setRefClass("Counter", fields = list(n = "numeric"), methods = list(
      add = rccjit::jit(function(x) {
        for (v in x) n <<- n + v
        invisible(.self)
      })
    ))
    fit <- stats4::mle(rccjit::jit(function(mu = 0) sum((c(1, 2, 3) - mu)^2)))
    traced <- g
    suppressMessages(trace("traced", quote(cat("in\n")), print = FALSE))
    list(
      method = list(total(1:4), modes()), slot = new("Model", f = g)@f(1:3),
      object = list(isS4(kept), kept@by, kept(1:2)), field = counter$new(n = 1)$add(1:4)$n,
      fit = round(unname(fit@coef), 3L), trace = capture.output(traced(1:5))
    )
  })
  expect_identical(seen, list(
    method = list(10, "compiled"), slot = 6, object = list(TRUE, 2, 3), field = 11, fit = 2,
    trace = c("in", "[1] 15")
  ))
})

test_that("a finalizer that calls compiled code leaves the result of its host alone", {
  y <- c(wave(3000L) + 20, -1)
  inner <- jit(function(y) {
    nargs()
    for (v in y) if (v < 0) return(1)
    0
  })
  ran <- 0
  litter <- function() {
    reg.finalizer(new.env(parent = emptyenv()), function(e) ran <<- ran + inner(y))
    numeric(50000L)
    NULL
  }
  g <- jit(function(n, x) {
    for (j in seq_len(n)) {
      litter()
      list(nargs(), nargs(), nargs(), nargs(), nargs())
      for (v in x) if (v < 0) return("negative")
    }
    "done"
  })
  expect_identical(g(8001L, y[1:2000]), "done")
  expect_gt(ran, 1000)
  expect_true("compiled" %in% jit_explain(g)$mode)
})

test_that("an argument that is forced after its caller's code was dropped still has its value", {
  keep <- function(v) function() v
  helper <- function(x) x
  g <- jit(function(x) keep(x + helper(1)), strict = TRUE)
  redefine_often <- function() {
    for (k in 1:40) {
      helper <<- eval(bquote(function(x) x + .(k)))
      g(0)
    }
    helper <<- function(x) x
    10
  }
  late <- list(g(redefine_often()), g(2), g(3))
  saved <- serialize(late[[3L]], NULL)
  expect_identical(late[[1L]](), 11)
  redefine_often()
  expect_identical(late[[2L]](), 3)
  expect_identical(unserialize(saved)(), 4)
})

test_that("it has the code of its original, and gives a plain function when that is edited", {
  g <- jit(total)
  expect_identical(g, total)
  expect_identical(deparse(g), deparse(total))
  expect_identical(do.call(g, list(x = 1:3)), 6)
  edited <- list(`formals<-`(g, value = list(x = 1:4)), `body<-`(g, value = quote(7)),
                 `environment<-`(g, globalenv()))
  expect_identical(c(edited[[1L]](), edited[[2L]](0), edited[[3L]](1:2)), c(10, 7, 3))
  expect_false(any(vapply(edited, is_jitted, NA)))
})
