expect_bad_argument <- function(code, argument) {
  condition <- testthat::expect_error(code, class = "rcc_argument_error")
  testthat::expect_s3_class(condition, "rcc_error")
  testthat::expect_identical(condition$argument, argument)
  testthat::expect_match(conditionMessage(condition), argument, fixed = TRUE)
}

test_that("jit() returns a function with the same formals and environment", {
  f <- function(x, scale = 2 * x, ...) x
  g <- jit(f)
  expect_identical(formals(g), formals(f))
  expect_identical(environment(g), environment(f))
  expect_identical(vapply(1:3, jit(function(x) x / 2), 0), c(0.5, 1, 1.5))
})

test_that("bad arguments are errors with a class", {
  f <- function(x) x
  expect_bad_argument(jit(), "f")
  expect_bad_argument(jit(1), "f")
  expect_bad_argument(jit("f"), "f")
  expect_bad_argument(jit(sum), "f")
  expect_bad_argument(jit(f, TRUE), "...")
  expect_bad_argument(jit(f, stric = TRUE), "stric")
  expect_bad_argument(jit(f, strict = NA), "strict")
  expect_bad_argument(jit(f, strict = c(TRUE, TRUE)), "strict")
  expect_bad_argument(jit(f, math = "quick"), "math")
  expect_bad_argument(jit(f, math = NA_character_), "math")
  expect_bad_argument(jit(f, parallel = 1), "parallel")
  expect_bad_argument(jit(f, device = "abacus"), "device")
  expect_bad_argument(jit(f, callbacks = "h"), "callbacks")
  expect_bad_argument(jit_explain(), "g")
  expect_bad_argument(jit_explain(f), "g")
  expect_bad_argument(jit_inspect(f), "g")
  expect_bad_argument(jit_inspect(jit(f), "fortran"), "what")
  expect_bad_argument(set_threads(), "n")
  for (n in list(0, -1, 1.5, NA, "2", 1:2, Inf, NULL)) expect_bad_argument(set_threads(n), "n")
})

test_that("a compiled function prints as its source", {
  g <- jit(with_source("function(x) x + 1 # one more"))
  expect_match(capture.output(print(g))[[1L]], "function(x) x + 1", fixed = TRUE)
})

test_that("declare() lines are taken out", {
  f <- with_source("function(x) {", "declare(type(x = double(NA)))", "x * 2", "}")
  g <- jit(f, strict = TRUE)
  expect_identical(g(1:3), c(2, 4, 6))
})

test_that("a function of the user's own may be called declare()", {
  declare <- function(x) cat("declared\n")
  expect_same(function(x) {
    declare(x)
    x
  }, list(1), times = 1L)
})

test_that("compiling twice starts again from the original, with the new options", {
  f <- function(x) eval(quote(nchar(x)))
  g <- jit(jit(f, strict = TRUE))
  expect_identical(g("abc"), 3L)
  expect_error(jit(g, strict = TRUE)("abc"), class = "rcc_unsupported")
  expect_fast(jit(function(x) x + 1), list(1))
})

test_that("compiled functions call each other, and themselves", {
  square <- jit(function(x) x * x)
  expect_fast(function(x) square(x) + 1, list(3), list(wave(40L)))
  fib <- jit(function(n) if (n < 2) n else fib(n - 1) + fib(n - 2), strict = TRUE)
  expect_identical(fib(20), 6765)
  expect_identical(slow_parts(fib), character())
})

test_that("a body that R runs sees its own frame, also after being saved", {
  f <- function(x) {
    on.exit(cat("left"))
    for (i in 1:2) x <- x + 1
    if (x > 1) return(invisible(list(x, sys.call(), sys.nframe() - sys.parent()))) # nolint
  }
  g <- jit(f)
  copy <- unserialize(serialize(g, NULL))
  run <- function(h) list(capture.output(value <- withVisible(h(as.Date("2020-01-01")))), value)
  for (h in list(g, g, copy, copy)) expect_identical(run(h), run(f))
})

test_that("a small function that is called again and again sees every change", {
  k <- 1
  h <- function(x) x
  f <- function(x, y = 2L) if (x > 9) invisible(c(x, y)) else sqrt(h(x)) * k + y
  g <- jit(f)
  run <- function(f, x) withVisible(tryCatch(f(x), condition = conditionMessage))
  again <- function(...) for (x in rep(list(...), each = 3L)) expect_identical(run(g, x), run(f, x))
  again(0.5, 10.5, -1.5, 0.5, NA_real_, 0.5, 4L, c(a = 4.5))
  again(0.5, as.difftime(4, units = "mins"), 0.5)
  k <- 2.5
  again(0.5)
  h <- function(x) x + 1
  again(0.5)
  expect_identical(unique(jit_explain(g)$mode), "compiled")
})

test_that("a byte-compiled function is compiled from its source", {
  expect_fast(compiler::cmpfun(function(x) sum(x * 2L)), list(1:40))
})

test_that("what cannot be compiled is interpreted, with a reason", {
  g <- jit(function(x) {
    i <- 3
    eval(quote(x + i))
  })
  expect_identical(g(1), 4)
  rows <- jit_explain(g)
  expect_setequal(rows$mode, "interpreted")
  expect_match(rows$reason, "`eval`")
})

test_that("an interpreted function has its own frame", {
  expect_identical(jit(function(x) substitute(x))(a + b), quote(a + b))
  expect_identical(jit(function() parent.frame())(), environment())
  g <- jit(function(x, ...) match.call())
  expect_identical(g(1, k = 2), quote(g(x = 1, k = 2)))
  expect_identical(jit(function(k) function(x) x + k)(1)(2), 3)
  expect_same(function(...) {
    on.exit(cat("left\n"))
    invisible(sum(...))
  }, list(1, 2), list("a"), strict = FALSE, times = 1L)
  area.default <- function(shape) "default" # nolint: object_name_linter.
  expect_identical(jit(function(shape) UseMethod("area"))(1), "default")
})

test_that("the wrapper works where `if` and `$` mean something else", {
  f <- function(x) x + 1
  environment(f) <- list2env(list(`if` = stop, `$` = stop, .External2 = stop))
  expect_identical(jit(f)(1), 2)
})

test_that("strict = TRUE names the line and the reason", {
  g <- jit(strict = TRUE, with_source("", "function(x) {", "  y <- x + 1", "  eval(y)", "}"))
  condition <- expect_error(g(1), "line 4.*`eval`", class = "rcc_unsupported")
  expect_s3_class(condition, "rcc_error")
  expect_identical(condition$line, 4L)
})

test_that("strict = TRUE covers callees, and refuses before anything has run", {
  peek <- function() parent.frame()
  g <- jit(strict = TRUE, with_source("function(x) {", "  cat('ran')", "  peek()", "}"))
  expect_output(expect_error(g(1), "line 3.*`parent.frame`", class = "rcc_unsupported"), NA)
})

test_that("a compiled function survives serialize()", {
  f <- function(x) sum(x * 2L)
  environment(f) <- globalenv()
  g <- jit(f, strict = TRUE, math = "exact")
  expect_identical(g(1:40), 1640L)
  expect_identical(unserialize(serialize(g, NULL))(1:40), 1640L)
  outcome <- in_new_process(list(input(1:40), unique(rccjit::jit_explain(input)$mode)), input = g)
  expect_identical(outcome, list(1640L, "compiled"))
})

test_that("a compiled function does not keep its arguments or results alive", {
  g <- jit(function(x) x)
  collected <- FALSE
  local({
    held <- new.env()
    reg.finalizer(held, function(e) collected <<- TRUE)
    g(held)
    NULL
  })
  gc()
  expect_true(collected)
})

test_that("input that compiled code cannot take goes to the interpreter", {
  f <- function(x) {
    s <- 0
    for (i in seq_along(x)) s <- s + x[[i]]
    s
  }
  g <- jit(f)
  modes_after <- function(x) {
    expect_identical(g(x), f(x))
    unique(jit_explain(g)$mode)
  }
  with_unit <- structure(1:2000, unit = "m")
  expect_false("compiled" %in% modes_after(asS4(structure(1:2, class = "pair"))))
  expect_identical(modes_after(with_unit), "compiled")
  expect_true("interpreted" %in% modes_after(structure(1:2000, srcref = list())))
  expect_identical(modes_after(1:2000), "compiled")
})
