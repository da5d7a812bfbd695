euler <- function(f, y, n, ...) {
  for (i in seq_len(n)) y <- y + 0.01 * f(i / n, y, ...)
  y
}

test_that("a function argument is compiled with its caller", {
  expect_fast(euler, list(function(t, y) t - y^2, 1, 100L), list(function(t, y) -y, wave(40L), 9L))
  expect_fast(function(h, x) h(x) + h(x[1]), list(abs, wave(40L)), list(function(v) v * 2, 1:3))
  expect_fast(function(x, g) sapply(x, g), list(wave(40L), function(v) v + 1))
  expect_fast(function(sum, x) sum(x), list(max, wave(40L)), list(2, c(1, 2)))
})

test_that("a function to apply may be given by its name", {
  expect_same(function(x, f, ...) sapply(x, f, ...), list(-2:2, "abs"), list(1:3, "max", 2L),
              list(1:3, 2))
  expect_same(function(x, max) sapply(x, max, 2L), list(1:3, "min"))
})

test_that("a last call that R makes keeps its visibility", {
  expect_same(function(x) {
    quietly <- function() invisible(nchar("a"))
    for (k in 1:3) x <- x + k
    quietly()
  }, list(1), strict = FALSE)
  expect_same(function(f, n) {
    for (k in seq_len(n)) n <- n + k
    f(n)
  }, list(print, 3), list(function(v) w <- format(v), 3), strict = FALSE)
})

test_that("dots are passed on, by position and by name", {
  decay <- function(t, y, rate = 1, shift = 0) shift - rate * y
  expect_fast(euler, list(decay, 1, 50L), list(decay, 1, 50L, 2), list(decay, 1, 50L, sh = 3))
  expect_fast(function(...) c(max(...), length(c(...))), list(1, 2:4), list(wave(40L)))
  outer_call <- function(y, ...) euler(function(t, y) decay(t, y, ...), y, 20L)
  expect_fast(outer_call, list(1, rate = 3), list(2))
  expect_same(euler, list(decay, 1, 5L, unknown = 1), list(decay, 1, 5L, rate = "a"))
})

test_that("an item of the dots is evaluated when R would, and only then", {
  ignores <- function(t, y, unused) y
  uses <- function(t, y, first, second) second + first
  trace <- function(h, f) {
    utils::capture.output(h(f, 1, 3L, {
      cat("first\n")
      1
    }), try(h(uses, 1, 3L, print(1), print(2))))
  }
  expect_identical(trace(jit(euler, strict = TRUE), ignores), trace(euler, ignores))
})

test_that("closures with one body share their code, and not their variables", {
  scaled <- function(k) {
    force(k)
    function(t, y) k * y
  }
  g <- jit(euler, strict = TRUE)
  for (k in c(0.5, -1.5, 2.5)) {
    expect_identical(g(scaled(k), 1.5, 100L), euler(scaled(k), 1.5, 100L))
    expect_identical(slow_parts(g), character())
  }
  counter <- function() {
    calls <- 0
    function(t, y) calls <<- calls + 1
  }
  first <- counter()
  second <- counter()
  g(first, 0, 10L)
  g(second, 0, 5L)
  expect_identical(c(environment(first)$calls, environment(second)$calls), c(10, 5))
})

test_that("functions are passed on to other closures", {
  slope <- function(t, y) cos(t) * y
  twice <- function(f, x) f(f(x))
  expect_fast(function(y) euler(slope, y, 30L), list(1))
  expect_fast(function(f, y) euler(f, y, 30L), list(slope, 1))
  expect_fast(function(x, k) twice(function(v) twice(function(w) w * k, v), x), list(1, 3))
  expect_fast(function(x) twice(sqrt, x), list(81))
  draws <- function(n) twice(function(v) v + runif(1), runif(1)) + runif(n)
  expect_fast(draws, list(2L))
})

test_that("a closure that outlives the call keeps its variables", {
  make <- function(n) {
    s <- 0
    for (i in seq_len(n)) s <- s + i
    function() c(s, i)
  }
  expect_identical(jit(make, strict = TRUE)(10L)(), make(10L)())
  indirect <- function(n) make(n)
  expect_identical(jit(indirect, strict = TRUE)(10L)(), make(10L)())
})

test_that("a function argument that looks at frames is left to R", {
  nosy <- function(t, y) get("i", parent.frame()) + sys.nframe() * 0
  expect_same(euler, list(nosy, 1, 5L), strict = FALSE)
  g <- jit(euler)
  expect_identical(g(identity(nosy), 1, 5L), euler(nosy, 1, 5L))
  expect_error(jit(euler, strict = TRUE)(nosy, 1, 5L), class = "rcc_unsupported")
})

test_that("a function that match.fun() finds is compiled in the loop after it", {
  f <- function(f, n, ...) {
    fun <- match.fun(f)
    f <- function(x) fun(x, ...)
    s <- 0
    for (i in seq_len(n)) s <- s + f(i)
    s
  }
  g <- jit(f)
  for (h in list(function(x, k) x * k, "max")) {
    expect_identical(g(h, 50L, 3), f(h, 50L, 3))
    expect_identical(tail(jit_explain(g)$mode, 1L), "compiled")
  }
})

test_that("a variable that may hold an inner function is compiled for the one that it holds", {
  f <- function(n, bent) {
    nargs()
    squash <- if (bent) tanh else NULL
    if (!bent) squash <- function(v) v / 2
    total <- 0
    for (i in seq_len(n)) total <- total + squash(i)
    total
  }
  expect_same(f, list(300L, TRUE), list(300L, FALSE), strict = FALSE, times = 2L)
  g <- jit(f)
  g(300L, TRUE)
  expect_setequal(jit_explain(g)$mode, c("interpreted", "compiled"))
})

test_that("a function passes on the dots of the one around it", {
  scaled <- function(v, by = 1, ...) v * by
  make <- function(...) {
    list(...)
    function(x) sum(sapply(x, function(v) scaled(v, ...)))
  }
  expect_fast(make(by = 3, "unused"), list(wave(20L)))
  expect_fast(make(), list(wave(20L)))
  lazily <- function(...) function(x) sum(sapply(x, function(v) scaled(v, ...)))
  expect_output(expect_identical(jit(lazily(print(2)))(1:3), 12), "^\\[1\\] 2$")
})

test_that("an argument that only names a value is forced after a draw", {
  g <- jit(function(x, by, other) {
    noise <- stats::runif(1L)
    pmax(noise, sum(x * by)) + other
  })
  from <- wave(20L)
  for (k in 1:2) g(from, from, k + 1)
  expect_match(slow_parts(g), "`other` late", all = TRUE)
})
