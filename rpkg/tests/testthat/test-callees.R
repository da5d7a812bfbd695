# The loops of the functions that an interpreted body calls or defines.

# Only R can run its first line, and its result shows how it was called.
triangle <- function(n, how = c("up", "down")) {
  how <- match.arg(how)
  total <- 0
  for (i in seq_len(n)) total <- total + i
  list(total = total, call = deparse(sys.call()), caller = ls(parent.frame()), sys.nframe())
}

# The loops that ran compiled in a call of `jit(f)`.
compiled_loops <- function(f, ...) {
  g <- jit(f)
  g(...)
  rows <- jit_explain(g)
  rows[rows$mode == "compiled" & startsWith(rows$code, "for"), ]
}

expect_reaches_loop <- function(f, ...) {
  expect_same(f, list(...), strict = FALSE, times = 2L)
  expect_identical(nrow(compiled_loops(f, ...)), 1L)
}

test_that("a callee's loop is compiled, and it sees its call and its caller as they were", {
  expect_reaches_loop(function(n) triangle(n + 1, how = "d"), 500L)
  expect_reaches_loop(function(n) -triangle(n)$total, 500L)
  relay <- function(...) list(triangle(...), match.call())
  expect_reaches_loop(function(n) relay(n), 500L)
})

test_that("a loop that calls such a function leaves it to R to offer", {
  expect_reaches_loop(function(n) {
    totals <- numeric(3L)
    for (k in 1:3) totals[k] <- triangle(n + k)$total * 2 + k
    totals
  }, 500L)
  expect_same(function(n) {
    for (k in seq_len(n)) last <- triangle(2L)
    last
  }, list(1100L), strict = FALSE, times = 1L)
})

test_that("a callee's loop is reported at the call, and only if it ran", {
  f <- with_source("function(n) {", "  if (n > 9)", "    triangle(n)", "}")
  g <- jit(f)
  g(500L)
  rows <- jit_explain(g)
  expect_identical(rows$line[startsWith(rows$code, "for")], 3L)
  g(1L)
  expect_false(any(startsWith(jit_explain(g)$code, "for")))
})

test_that("nothing is left in the frame when the call fails", {
  expect_same(function(n) {
    try(triangle(n, unknown = 1), silent = TRUE)
    ls()
  }, list(5L), strict = FALSE, times = 1L)
})

test_that("a callee that is redefined is called as it is now", {
  helper <- triangle
  g <- jit(function(n) helper(n))
  expect_identical(g(3L)$total, 6)
  helper <- function(n) list(total = nargs())
  expect_identical(g(3L)$total, 1L)
  helper <- sum
  expect_identical(g(3L), 3L)
})

test_that("recursion through R makes one compiled form", {
  countdown <- function(n) {
    for (i in 1:3) n <- n - nargs()
    if (n > 0) countdown(n) else sys.call()
  }
  g <- jit(countdown)
  expect_identical(g(30), countdown(30))
  expect_identical(sum(startsWith(jit_explain(g)$code, "for")), 1L)
})

test_that("the method of a generic is compiled", {
  # nolint start: object_name_linter.
  total <- function(x, ...) UseMethod("total")
  total.default <- function(x, ...) c(triangle(length(x))[1L], .Generic, deparse(sys.call()))
  total.wrapped <- function(x, ...) list("wrapped", NextMethod())
  # nolint end
  expect_reaches_loop(function(x) total(x), 1:500)
  expect_same(function(x) list(total(x), ls()), list(structure(1:9, class = c("new", "wrapped"))),
              list(quote(quote(a + b))), list(), strict = FALSE, times = 1L)
})

test_that("a function literal that is only called or applied has its loops compiled", {
  expect_reaches_loop(function(n) {
    optimize(function(at) {
      loss <- 0
      for (i in seq_len(n)) loss <- loss + (i - at)^2
      loss
    }, c(0, n))
  }, 500L)
  expect_reaches_loop(function(n) {
    calls <- 0
    loss <- function(at) {
      calls <<- calls + nargs()
      total <- 0
      for (i in seq_len(n)) total <- total + (i - at)^2
      total
    }
    list(optimize(loss, c(0, n)), calls)
  }, 500L)
})

test_that("such a function is still inlined in a region, also after being saved", {
  f <- function(n) {
    nargs()
    inner <- function(k) {
      total <- 0
      for (i in seq_len(k)) total <- total + i
      total
    }
    for (j in seq_len(n)) n <- n + inner(j)
    n
  }
  environment(f) <- globalenv()
  for (g in list(jit(f), unserialize(serialize(jit(f), NULL)))) {
    expect_identical(g(100L), f(100L))
    rows <- jit_explain(g)
    expect_identical(rows$mode[startsWith(rows$code, "for")], rep("compiled", 2L))
  }
})

test_that("a function literal that can be seen keeps its body", {
  expect_same(function(n) {
    nargs()
    shown <- function() for (i in 1:n) NULL
    kept <- Reduce(function(a, b) a, list(), function() for (i in 1:n) NULL)
    list(body(shown), body(kept))
  }, list(3L), strict = FALSE, times = 1L)
})

# R runs the body, so the loop is a region, with `callee` inlined.
in_region <- function(call) {
  eval(bquote(function(x, k = 2, absent) {
    force(x)
    total <- 0
    for (i in 1:100) total <- total + .(substitute(call))
    total
  }), parent.frame())
}

stays_compiled <- function(f, ...) {
  expect_same(f, list(...), strict = FALSE, times = 1L)
  g <- jit(f)
  g(...)
  expect_identical(sort(jit_explain(g)$mode), c("compiled", "interpreted"))
}

test_that("missing() is compiled in a callee", {
  scale <- function(v, by) {
    if (missing(by)) by <- 3
    v * by
  }
  stays_compiled(in_region(scale(i) + scale(i, i) + scale(by = x, i) + scale(i, 1 + i)), 5)
  again <- function(v, by = 1) {
    for (j in 1:2) {
      v <- v + missing(by)
      by <- 2
    }
    v
  }
  relay <- function(v, by = 7) scale(v, by)
  for (f in c(in_region(scale(i, k)), in_region(scale(i, absent)), in_region(again(i)),
              in_region(relay(i) + relay(i, 2)))) {
    expect_same(f, list(5), list(5, 4), list(5, 4, 6), strict = FALSE, times = 2L)
  }
})

test_that("match.fun() is compiled in a callee", {
  slope <- function(f, at) {
    fun <- match.fun(f)
    fun(at + 1) - fun(at)
  }
  f <- in_region(slope(x, i))
  stays_compiled(f, function(v) v^2)
  expect_same(f, list("sqrt"), list(2), strict = FALSE, times = 1L)
})

test_that("Recall() is a recursive call", {
  expect_fast(function(n) if (n < 2) n else Recall(n - 1) + Recall(n - 2), list(12))
  expect_same(function(n) if (n < 1) as.integer(2^31) else Recall(n - 1) + 1L, list(4))
})

test_that("a function whose text is parsed again keeps its compiled code", {
  g <- jit(function(f, x) f(x), strict = TRUE)
  tail_of <- function(last) with_source("function(x) {", paste0("x[", last, "]"), "}")
  # Only code that has failed its guard three times has learnt to read past the end.
  x <- wave(40L)
  for (k in 1:5) {
    f <- tail_of("length(x) + x[1L]")
    expect_identical(g(f, x), NA_real_)
  }
  expect_identical(slow_parts(g), character())
  f <- tail_of("length(x) - x[1L]")
  expect_identical(g(f, x), f(x))
})
