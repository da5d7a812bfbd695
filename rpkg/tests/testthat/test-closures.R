loud <- function(label, value) {
  cat(label, "\n")
  value
}

test_that("arguments are matched by name, prefix and position", {
  weigh <- function(value, weight = 2, offset = weight + 1) value * weight + offset
  expect_fast(function(x) {
    c(weigh(x), weigh(3, x), weigh(off = x, 1), weigh(weight = 1, x, 0), weigh(x, , 5))
  }, list(7))
  expect_same(function(x) weigh(x, unknown = 1), list(1))
  expect_same(function(x) weigh(x, 1, 2, 3), list(1))
  expect_same(function(x) weigh(weight = x), list(1))
})

test_that("defaults are evaluated when first read, in the function's frame", {
  late <- function(x, n = length(x), m = n * 2) {
    x <- c(x, 0)
    c(m, n)
  }
  expect_fast(late, list(1:3), list(1:3, 9), list(wave(40L), m = 1))
  expect_fast(function(x) late(x) + late(x, 1), list(1:3))
  expect_same(function(k, y = k * 10) {
    for (i in 1:3) {
      k <- k + 1
      if (k > 2) k <- k + y
    }
    k
  }, list(0), list(5), list(-9))
  expect_same(function(x = y, y = x) x, list(), list(y = 1))
})

test_that("missing arguments are noticed", {
  either <- function(a, b = 2) if (missing(b)) a else a + b
  expect_same(function(x, y) either(x, y), list(1), list(1, 5), list(), strict = FALSE, times = 1L)
  expect_same(function(x, y) x + y, list(1), list(y = 1), times = 1L)
})

test_that("an argument that is not used is not evaluated", {
  first <- function(a, b) a
  spin <- function() repeat NULL
  expect_same(function(x) first(x, stop("evaluated")), list(1))
  expect_same(function(x) first(x, sqrt(-x)) + first(x, x[[5]]) + first(x, runif(1)), list(1))
  expect_same(function(x) first(x, log(-x)), list(1:100))
  expect_same(function(x) first(x, spin()), list(1))
  expect_same(function(a, b) if (a) b, list(FALSE, quote(stop("no"))), list(FALSE), list(TRUE))
  expect_same(function(n, b) {
    for (i in seq_len(n)) n <- n + b
    n
  }, list(0, quote(stop("no"))), list(3, bquote(.(loud)("once", 2))))
})

test_that("arguments are forced once, in R's order", {
  noisy <- list(bquote(.(loud)("a", 1)), bquote(.(loud)("b", 2)))
  random <- alist(runif(1), rnorm(1))
  expect_same(function(a, b) b - a + b, noisy, random)
  expect_same(function(a, b) c(runif(1), b, runif(1), a), noisy, random)
  expect_same(function(a, b) pmin(b, a), noisy, random)
  expect_same(function(a, b) rnorm(2, sd = a, mean = b), noisy, random)
  expect_same(function(a, b) {
    cat("start\n")
    for (i in 1:3) if (i == 2) a <- b + a
    a
  }, noisy, random)
  backwards <- function(a, b) b * 10 + a + b
  expect_fast(function() backwards(runif(1), rnorm(1)))
  expect_same(function() backwards(loud("a", 1), loud("b", 2)))
})

test_that("a promise reads variables as they are when it is forced", {
  count <- 0
  bump_then <- function(value) {
    count <<- count + 1
    value
  }
  expect_same(function() bump_then(count) + bump_then(count * 10), outer = list(count = 0))
  expect_same(bump_then, list(bquote(get("count", .(environment())))), outer = list(count = 0))
  backwards <- function(a, b) c(b, a)
  expect_same(function(x) c(backwards(x, x <- x + 1), x), list(1))
})

test_that("inner functions share their parent's variables", {
  expect_fast(function(n) {
    stack <- integer(n)
    top <- 0L
    push <- function(value) {
      top <<- top + 1L
      stack[top] <<- value
    }
    pop <- function() {
      top <<- top - 1L
      stack[top + 1L]
    }
    for (i in seq_len(n)) if (i %% 3L == 0L) push(pop() + pop()) else push(i)
    list(stack, top)
  }, list(5L), list(100L))
  expect_same(function(k) {
    scale <- function(x) x * k
    before <- scale(1)
    k <- k + 0.5
    if (k > 2) scale <- function(x) -x
    shadow <- function(k) {
      k <- k + 1
      scale(k)
    }
    c(before, scale(1), shadow(10), k)
  }, list(1L), list(2L))
})

test_that("closures with the same code keep their own variables", {
  counter <- function(step) {
    count <- 0
    function() count <<- count + step
  }
  ones <- counter(1)
  tens <- counter(10)
  g <- jit(function(n) {
    for (i in seq_len(n)) ones() + tens()
    c(ones(), tens())
  }, strict = TRUE)
  expect_identical(g(3), c(4, 40))
  expect_identical(g(3), c(8, 80))
  expect_identical(ones(), 9)
})

test_that("`<<-` respects locked and active bindings", {
  locked <- 1
  lockBinding("locked", environment())
  expect_same(function(x) locked <<- x, list(2))
  makeActiveBinding("active", function() stats::runif(1L), environment())
  expect_same(function() active - active)
})

test_that("functions recurse on numbers", {
  fib <- function(n) if (n < 2) n else fib(n - 1) + fib(n - 2)
  expect_fast(fib, list(15), list(15L), list(1L), list(6.5))
  expect_same(fib, list(NA), list(1:2))
  ackermann <- function(m, n) {
    if (m == 0) return(n + 1)
    if (n == 0) ackermann(m - 1, 1) else ackermann(m - 1, ackermann(m, n - 1))
  }
  expect_fast(ackermann, list(2, 3))
  fact <- function(n) if (n == 0L) 1L else n * fact(n - 1L)
  expect_same(fact, list(12L), list(14L), list(20))
  is_even <- function(n) if (n == 0) TRUE else is_odd(n - 1)
  is_odd <- function(n) if (n == 0) FALSE else is_even(n - 1)
  expect_fast(is_even, list(31), list(40L))
})

test_that("functions recurse on vectors", {
  quicksort <- function(x) {
    if (length(x) <= 1) return(x)
    rest <- x[-1]
    c(quicksort(rest[rest < x[1]]), x[1], quicksort(rest[rest >= x[1]]))
  }
  expect_fast(quicksort, list(wave(200L)), list(c(3L, 1L, 2L)))
  expect_same(quicksort, list(c(wave(20L), NA)))
  fill <- function(x, k) {
    if (k == 0) return(x)
    x[k] <- k
    fill(x, k - 1) + x
  }
  expect_same(fill, list(wave(40L), 10), list(1:6, 6), list(1:6, 8))
})

test_that("recursive functions update outer variables", {
  queens <- function(n) {
    columns <- integer(n)
    found <- 0
    place <- function(row) {
      if (row > n) return(found <<- found + 1)
      for (column in seq_len(n)) {
        above <- seq_len(row - 1)
        if (any(columns[above] == column | abs(columns[above] - column) == row - above)) next
        columns[row] <<- column
        place(row + 1)
      }
    }
    place(1)
    list(found, columns)
  }
  expect_fast(queens, list(6))
  memo <- calls <- NULL
  fib <- function(n) {
    calls <<- calls + 1L
    if (is.na(memo[n])) memo[n] <<- if (n <= 2) 1L else fib(n - 1) + fib(n - 2)
    memo[n]
  }
  # The second overflows and the third grows `memo`, each deep in the recursion.
  outer <- list(memo = rep(NA_integer_, 50L), calls = 0L)
  expect_same(fib, list(30), list(47), list(51), outer = outer)
})

test_that("sapply(), vapply() and apply() simplify as R does", {
  inputs <- list(list(1:3), list(wave(40L)), list(integer()), list(2), list(c(a = 1, b = 2)))
  on_each(expect_same, function(x) sapply(x, function(e) if (e > 2) 0.5 else 1L), inputs)
  on_each(expect_same, function(x) sapply(x, function(e) seq_len(abs(e))), inputs, times = 1L)
  on_each(expect_same, function(x) sapply(x, function(e) if (e > 1) e), inputs, times = 1L)
  on_each(expect_same, function(x) vapply(x, function(e) e, 0L), inputs, times = 1L)
  expect_fast(function(x) sapply(x, function(e, k) c(e, k), k = 2L), list(1:3), list(wave(40L)))
  expect_fast(function(x) vapply(x, abs, 0) + sapply(x, sqrt), list(c(1:39, NA)))
  expect_fast(function(x) {
    total <- 0
    list(sapply(x, function(e) total <<- total + e), total)
  }, list(wave(40L)))
  grids <- lapply(list(c(3, 3), c(8, 5), c(1, 4), c(4, 1), c(0, 2)), function(size) {
    list(matrix(wave(prod(size)), size[[1L]], size[[2L]]))
  })
  on_each(expect_same, function(m) list(apply(m, 1, cumsum), apply(m, 2, range)), grids, times = 2L)
  on_each(expect_same, function(m) apply(m, 1, function(r) which(r > 0)), grids, times = 1L)
  expect_same(function(x) lapply(x, function(e) e + 1), list(1:3))
})

test_that("a callee that is redefined between calls is looked up again", {
  step <- function(x) x + 1
  g <- jit(function(x) step(x) * 2)
  expect_identical(g(1), 4)
  step <- function(x) x - 1
  expect_identical(g(1), 0)
  step <- abs
  expect_identical(g(-3), 6)
})

test_that("a builtin that is redefined between calls is looked up again", {
  f <- function(x) mean(sqrt(x) + 1)
  g <- jit(f)
  expect_identical(g(c(4, 16)), 4)
  for (name in c("sqrt", "+", "mean", "mean.numeric")) {
    assign(name, function(...) 42)
    expect_identical(g(c(4, 16)), f(c(4, 16)))
    rm(list = name)
    expect_identical(g(c(4, 16)), 4)
    expect_identical(slow_parts(g), character())
  }
})

test_that("a function that an argument redefines is looked up again", {
  home <- environment()
  step <- function(x) x + 1
  g <- jit(function(a) {
    before <- step(1)
    c(before, a, step(1))
  })
  expect_identical(g(length(assign("step", function(x) -x, home))), c(2, 1, -1))
})

test_that("an outer variable that an argument changes is read at the right moments", {
  level <- 1
  g <- jit(function(a) {
    before <- level
    c(before, a, level)
  }, strict = TRUE)
  expect_identical(g(level <- 5), c(1, 5, 5))
  g <- jit(function(a) c(level, a, level), strict = TRUE)
  expect_identical(g(level <- 6), c(5, 6, 6))
})

test_that("outer variables are read afresh in each call", {
  rate <- 2
  g <- jit(function(x) x * rate, strict = TRUE)
  for (rate in list(2, 3, 1L, NA, 1:3, c(a = 1))) expect_identical(g(5L), 5L * rate)
})

test_that("cbind() labels its columns as its level says", {
  expect_same(function(x) cbind(x, x + 1, deparse.level = 0), list(1:3))
  expect_same(function(x, level) cbind(x, x, deparse.level = level), list(1:3, 2), list(1:3, 0))
  expect_same(function(x) cbind(x, x + 1, deparse.level = 2), list(1:3), strict = FALSE)
})

test_that("a default that only an applied function reads keeps its variables alive", {
  expect_same(function(x, later = i + 1L) {
    i <- 1L
    for (k in 1:20) x[1L] <- k
    sapply(x, function(e) e + later)
  }, list(1:3))
})

test_that("a recursion may begin with a default that draws or stops", {
  f <- function(n) {
    walk <- function(k, at = stats::runif(1L), up = stop("no")) {
      if (k == 0L) at else at + walk(k - 1L, at / 2, k)
    }
    sum(sapply(seq_len(n), function(k) walk(k)))
  }
  expect_adapts(f, list(5L))
})

test_that("an argument that a factory has left unevaluated is forced where R would force it", {
  scaled <- function(by, unused) function(v) if (v > 0) v * by else unused
  f <- function(x, by) {
    times <- scaled(by + 1, stop("never"))
    c(sum(vapply(x, times, 0)), times(1))
  }
  expect_like_r(f, abs(wave(40L)), 3)
  g <- jit_anew(f)
  g(abs(wave(40L)), 3)
  expect_false(any(grepl("not been evaluated", jit_explain(g)$reason)))
  expect_compiled(g)
  expect_like_r(function(x) {
    by <- 1
    times <- scaled(by, 0)
    for (i in seq_along(x)) {
      by <- i
      x[i] <- times(x[i] - 5)
    }
    x
  }, wave(40L))
})
