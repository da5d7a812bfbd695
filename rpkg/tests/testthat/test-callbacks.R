# Like `identity()`, but only R can run it.
opaque <- function(x) if (is.environment(parent.frame())) x

# The loops run in the fast version, which calls back into R and never has to leave.
expect_in_line <- function(f, ..., outer = list(), times = 2L, callbacks = list()) {
  g <- jit_anew(f, callbacks = callbacks, strict = length(callbacks) > 0L)
  problems <- unlist(lapply(seq_len(times), function(k) differences(f, g, list(...), outer, k)))
  rows <- jit_explain(g)
  is_loop <- grepl("^(for|while|repeat)", rows$code)
  if (!any(is_loop) || any(rows$mode[is_loop] != "compiled") || any(rows$mode == "generic") ||
        !any(grepl("in line", rows$reason, fixed = TRUE))) {
    problems <- c(problems, slow_parts(g))
  }
  report(problems, body(f))
}

# The fast version calls back, and what R does makes it leave.
expect_survives <- function(f, ..., outer = list()) {
  g <- jit_anew(f)
  problems <- differences(f, g, list(...), outer)
  if (!grepl("rcc_call_back", jit_inspect(g), fixed = TRUE)) problems <- c(problems, "no callback")
  report(c(problems, differences(f, g, list(...), outer)), body(f))
}

test_that("a callback can stand anywhere in a statement", {
  expect_in_line(function(x) {
    s <- 0
    seen <- numeric(length(x))
    for (i in seq_along(x)) {
      s <- s + opaque(x[i]) * 2 - opaque(s) / 7
      seen[opaque(i)] <- if (opaque(s) > 0 && opaque(i) > 3L) opaque(-s) else s
      for (j in seq_len(opaque(2L))) s <- s + j
    }
    while (opaque(s) > 1) s <- s / 2
    list(s, seen)
  }, wave(40L), times = 6L)
})

test_that("a callback sees the frame as R would have left it", {
  peek <- function() cat(deparse(mget(c("i", "s", "m", "out"), parent.frame())), "\n")
  expect_survives(function(n) {
    s <- 0L
    m <- matrix(0, 5, 5)
    out <- NULL
    for (i in 1:n) {
      s <- s + i
      m[i, 2] <- s / 2
      out[i] <- i * 1.5
      peek()
    }
    list(m, out)
  }, 5L)
})

test_that("the type of a callback's value is learnt", {
  values <- list(1L, 2.5, NA, TRUE, 7L, 0.25)
  pick <- function(i) opaque(values)[[i]]
  expect_in_line(function(n) {
    out <- 0L
    for (i in 1:n) out <- out + pick(i %% 2 + 1) * i
    out
  }, 9L, times = 3L)
  expect_in_line(function(n) {
    s <- 0
    for (i in 1:n) s <- s + sum(opaque(seq_len(i))) + opaque(matrix(i, 2, 2))[2, 1]
    s
  }, 30L, times = 5L)
})

test_that("a statement is finished once when a value is of another kind", {
  for (odd in list("a", NULL, list(1), c(a = 1), 1:3, as.Date("2000-01-01"), quote(a + b))) {
    noisy <- function(i) {
      cat(opaque(i), "")
      if (i == 3L) odd else i / 2
    }
    expect_survives(function(n) {
      s <- 0
      for (i in 1:n) s <- runif(1) + noisy(-i) + s * noisy(i) + noisy(-10 * i)
      s
    }, 5L)
  }
})

test_that("a guard that fails after a callback does not repeat it", {
  expect_survives(function(x) {
    s <- 0L
    for (v in x) s <- s + opaque(print(v)) * v + sqrt(-1.5 * v)
    s
  }, c(-1L, -2L, 100000L, -3L))
})

test_that("a callback may change variables and functions", {
  meddle <- function(i, code) {
    if (opaque(i) == 3L) eval(substitute(code), parent.frame())
    1
  }
  total <- 0
  changes <- alist(
    s <- 100, s <- "text", x[5] <- 0, out[1] <- -1, rm(k), i <- 1L, total <<- 7, names(s) <- "a",
    sqrt <- function(v) -v, p$rate <- 5
  )
  for (change in changes) {
    f <- eval(bquote(function(x, p) {
      s <- 0
      k <- 2
      out <- x * 0
      for (i in seq_along(x)) {
        s <- s + meddle(i, .(change)) + s * k + x[i] + total + sqrt(i) + p$rate
        out[i] <- i
      }
      list(s, out)
    }))
    expect_survives(f, wave(20L), list(rate = 2), outer = list(total = 1))
  }
})

test_that("what a callback keeps is not overwritten", {
  kept <- list()
  keep <- function(v) kept[[length(kept) + 1L]] <<- opaque(v)
  expect_survives(function(n) {
    long <- numeric(600)
    s <- 0
    for (i in 1:n) {
      long[i] <- i
      s <- s + i
      twice <- long * 2
      keep(long)
      keep(s)
      keep(twice)
    }
  }, 4L, outer = list(kept = list()))
})

test_that("strings go to callbacks and come back, and those that are kept stay as they were", {
  kept <- list()
  expect_survives(function(words) {
    n <- 0L
    for (word in words) {
      loud <- toupper(word)
      if (startsWith(word, "b")) opaque(kept[[length(kept) + 1L]] <<- loud)
      n <- n + nchar(loud) * opaque(.Machine$integer.max %/% 3L)
    }
    n
  }, c("a", "b", "bc", "d", "d", "efgh"), outer = list(kept = list()))
})

test_that("arguments keep their names and their laziness", {
  later <- list()
  delay <- function(...) {
    cat(deparse(match.call()), "\n")
    later[[length(later) + 1L]] <<- function() ..1
  }
  expect_in_line(function(n) {
    s <- 0
    for (i in 1:n) {
      s <- s + i
      delay(first = s * 2, unused = stop("never"))
    }
    values <- vapply(later, do.call, 0, list())
    later <<- list()
    values
  }, 3L)
})

test_that("draws are shared between compiled code and callbacks", {
  expect_in_line(function(n) {
    s <- 0
    for (i in 1:n) {
      s <- s + rnorm(1) * opaque(runif(1)) + rexp(1)
      opaque(if (i == 4L) set.seed(99))
    }
    s
  }, 9L)
})

test_that("errors, conditions and restarts pass through a callback", {
  check <- function(i) {
    withRestarts(signalCondition(simpleCondition(i)), go_on = function() NULL)
    if (i == 4L) stop("too far")
    warning("careful")
    i / 2
  }
  expect_survives(function(n) {
    out <- numeric(n)
    on.exit(print(list(i, out)))
    withCallingHandlers(
      for (i in 1:n) out[i] <- check(i) + 1,
      simpleCondition = function(c) cat("saw", i, "\n")
    )
  }, 6L)
})

test_that("a callback may call the compiled function again", {
  g <- jit(function(n) {
    s <- 1
    for (i in seq_len(n)) s <- s + i * opaque(g(n - 1L)) + s
    s
  })
  f <- function(n) {
    s <- 1
    for (i in seq_len(n)) s <- s + i * f(n - 1L) + s
    s
  }
  expect_identical(g(4L), f(4L))
})

test_that("code that turns out to need R often becomes a callback", {
  expect_in_line(function(n) {
    s <- 0
    for (i in 1:n) if (i %% 2 == 0) s <- s + opaque(i) else s <- s + opaque(-i)
    s
  }, 200L)
})

test_that("a builtin that is left to R is finished like any callback", {
  expect_survives(function(a, n) {
    s <- 0
    for (i in 1:n) s <- s + rmultinom(1L, i, abs(a[, 1L]))[2L] + sqrt(90.5 - i)
    s
  }, matrix(wave(6L), 3L), 95L)
})

test_that("a callback may give any object", {
  f <- function(x, n) {
    s <- 0
    for (i in 1:n) s <- s + sum(x * i) + opaque(list(i))[[1L]]
    s
  }
  g <- jit(f, math = "exact")
  expect_identical(g(wave(50L), 3000L), f(wave(50L), 3000L))
  expect_identical(jit_explain(g)$mode[startsWith(jit_explain(g)$code, "for")], "compiled")
})

test_that("declared callbacks are accepted under strict, and checked", {
  h <- function(v) if (v > 100) "large" else opaque(v) / 2
  f <- function(x) {
    s <- 0
    for (v in x) s <- s + h(v)
    s
  }
  expect_error(jit(f, strict = TRUE)(1), class = "rcc_unsupported")
  expect_in_line(f, wave(30L), callbacks = list(h = double(1)))
  inner <- function(v) h(v) + 1
  wrong <- list(f, function(x) h(x[2]), function(x) sapply(x, inner), function(x) inner(h(x[2])))
  for (each in wrong) {
    for (strict in c(TRUE, FALSE)) {
      g <- jit(each, strict = strict, callbacks = list(h = double(1)))
      expect_identical(g(c(1, 2)), each(c(1, 2)))
      expect_error(g(c(1, 200)), "<double> of length 1, not <character>", class = "rcc_type_error")
    }
  }
  interpreted <- jit(function(x) tryCatch(1 + h(x), finally = NULL), callbacks = list(h = double()))
  expect_identical(interpreted(2), 2)
  expect_error(interpreted(200), class = "rcc_type_error")
})

test_that("call_r() does the same in compiled and interpreted code", {
  call_r <- rccjit::call_r # Later versions of testthat give the tests a copy.
  f <- function(x, like) {
    s <- 0
    for (v in x) s <- s + call_r(opaque(v), double(1)) + rccjit::call_r(returns = like, opaque(1L))
    call_r(invisible(s), NULL)
  }
  expect_in_line(f, wave(9L), integer(), callbacks = list(unused = NULL))
  expect_same(f, list(1:3, integer(1)), list(1, double(1)), list(1, integer(2)), times = 1L)
  expect_error(f(1:3, 1L), "`opaque(v)` must give <double>", fixed = TRUE, class = "rcc_type_error")
  expect_error(call_r(diag(2), matrix(0, 1, 4)), "dimensions 1 x 4", class = "rcc_type_error")
  expect_error(call_r(Sys.Date(), double(1)), "not <Date>", class = "rcc_type_error")
  expect_error(call_r(1), class = "rcc_argument_error")
})

test_that("`callbacks` must be a named list of prototypes", {
  for (bad in list(list(1), list(a = 1, a = 2), c(a = 1), list(h = sum))) {
    expect_error(jit(identity, callbacks = bad), class = "rcc_argument_error")
  }
})

test_that("callbacks work after saving, in a new process", {
  f <- function(x) {
    s <- 0
    for (v in x) s <- s + pick(v)
    s
  }
  environment(f) <- globalenv()
  g <- jit(f, strict = TRUE, callbacks = list(pick = double(1)))
  module <- c_file(
    "double twice(double v) { return 2 * rcc_call_r(double, \"pick(v)\", rcc_value(\"v\", v)); }"
  )
  m <- do.call(load_module, list(module), envir = globalenv())
  expect_identical(in_new_process(input = list(g, m), {
    pick <- function(v) median(c(v, 0, 10))
    c(input[[1L]](c(1, 20)), input[[2L]]$twice(3))
  }), c(11, 6))
})

test_that("C calls R with named values, and takes its result", {
  m <- load_module(c_file(
    "double score(rcc_index n, const double x[n], int k, const char *how) {",
    "  double s = 0;",
    "  for (rcc_index i = 0; i < k; i++)",
    "    if (rcc_call_r(rcc_bool, \"i < 2\", rcc_value(\"i\", i)))",
    "      s += rcc_call_r(double, \"weigh(x, how = how, k)\", rcc_values(\"x\", x, n),",
    "                      rcc_value(\"how\", how), rcc_value(\"k\", k));",
    "  rcc_call_r(void, \"message(done)\", rcc_value(\"done\", \"a \\\"quote\\\"\"));",
    "  return s;",
    "}",
    "rcc_doubles draw(void) { return rcc_call_r(rcc_doubles, \"1:3\"); }",
    "int broken(void) { return rcc_call_r(int, \"1 +\"); }",
    "int RCC_KERNEL inside(int in) { return in + rcc_call_r(int, \"1L\"); }"
  ))
  weigh <- function(x, k, how) match.fun(how)(x) * k
  expect_message(expect_identical(m$score(c(1, 2), 3L, "sum"), 18), "a \"quote\"", fixed = TRUE)
  expect_identical(m$draw(), c(1, 2, 3))
  weigh <- function(...) "text"
  expect_error(m$score(1, 1L, "sum"), "not <character>", class = "rcc_type_error")
  weigh <- function(...) stop("from R")
  expect_error(m$score(1, 1L, "sum"), "from R")
  expect_error(m$broken(), "needs one R expression", class = "rcc_compile_error")
  expect_error(m$inside(1:100000), "outside launches", class = "rcc_launch_error")
})
