# Byte code and native code hand a running call to each other, and R can tell no difference.

# All that a caller can notice of the conditions: their order, classes, messages and calls.
transcript <- function(f, args) {
  seen <- list()
  note <- function(condition) {
    call <- deparse(conditionCall(condition))
    seen[[length(seen) + 1L]] <<- list(class(condition), conditionMessage(condition), call)
    tryInvokeRestart(if (inherits(condition, "warning")) "muffleWarning" else "muffleMessage")
  }
  set.seed(1)
  call <- as.call(c(quote(f), deep_copy(args)))
  value <- tryCatch(withCallingHandlers(withVisible(eval(call)), condition = note), error = class)
  list(value, seen, get(".Random.seed", globalenv()))
}

# Enters the loops after each of `delays` iterations, with and without guards that fail at random.
expect_seamless <- function(f, ..., delays = 0:4) {
  expected <- transcript(compiler::cmpfun(f), list(...))
  has_compiled <- FALSE
  for (period in c(0L, 1L, 3L)) {
    local_failing_guards(period)
    g <- jit_anew(f)
    for (delay in delays) {
      local_variables(RCC_ENTER_AFTER = delay)
      expect_identical(transcript(g, list(...)), expected)
      has_compiled <- has_compiled || "compiled" %in% jit_explain(g)$mode
    }
  }
  expect_true(has_compiled)
}

test_that("a loop is entered at any iteration, and left at any checkpoint", {
  expect_seamless(function(x, n) {
    out <- numeric(n)
    k <- 0L
    for (i in seq_len(n)) {
      if (i == 2L) next
      j <- 0
      while (j < i) {
        j <- j + 1
        for (v in x) {
          if (v > 9) break
          out[i] <- out[i] + sqrt(v) + runif(1)
        }
        k <- k + 1L
      }
      repeat if ((k <- k + 2L) > 3L * i) break
    }
    list(out, i, j, k, v)
  }, c(1, 4, -1, 2, 10, 3), 7L)
})

test_that("every kind of sequence can be paused", {
  f <- function(items) {
    count <- 0
    for (item in items) count <- count + length(item)
    invisible(list(count, item))
  }
  for (items in list(9:1, wave(7L), letters, as.list(1:6), c(a = 1i, b = 2i, c = 3i))) {
    expect_seamless(f, items, delays = c(0L, 1L, 2L, 6L))
  }
  g <- jit_anew(f)
  local_variables(RCC_ENTER_AFTER = 1L)
  for (items in list(factor(c("u", "v", "u")), pairlist(1, 2:3), expression(a, b), NULL, sum)) {
    expect_identical(transcript(g, list(items)), transcript(compiler::cmpfun(f), list(items)))
  }
})

test_that("a loop goes over its sequence as it was, though the variable changes", {
  expect_seamless(function(n) {
    x <- as.double(1:n) * 2
    s <- 0
    for (v in x) {
      x[n] <- -1
      s <- s + v
    }
    s
  }, 20L)
})

test_that("conditions have the calls that were written", { # nolint: cyclocomp_linter.
  x <- c(3, 2, -1, 4, NA, 5)
  expect_seamless(function(x) {
    for (v in x) if (v < 0) for (i in 1:2) x <- log(v)
    1
  }, x)
  expect_seamless(function(x) {
    i <- 1L
    while (x[i] > -2) i <- i + as.integer(2^31 * (i == 7L)) + 1L
  }, x)
  expect_seamless(function(x) {
    for (i in 1:9) x[[i]] <- x[[i]] + .Machine$integer.max
  }, c(-3L, -2L, 1L, -1L))
  expect_seamless(function(x) {
    for (v in x) if (v < 0) x <- absent
  }, x)
})

test_that("so they do in a statement that is half done", {
  odd <- function(i) {
    message("at ", i, " in ", deparse(sys.call()))
    if (i == 4L) "a" else i
  }
  finish <- function(statement) {
    eval(bquote(function(n) {
      s <- numeric(2L)
      for (i in seq_len(n)) .(substitute(statement))
      s
    }))
  }
  expect_seamless(finish(s <- s + odd(i) * 2), 6L)
  expect_seamless(finish(s[1L] <- sqrt(odd(i)) + odd(i + 1L)), 6L)
  expect_seamless(finish(if (odd(i)) s <- s + 1), 6L)
  expect_seamless(function(n) {
    i <- 0L
    while (odd(i + 1L)) i <- i + 1L
  }, 6L)
})

test_that("return() leaves a loop with its visibility, also via a handler", { # nolint: cyclocomp.
  f <- function(n, how) {
    on.exit(message("left at ", i))
    for (i in seq_len(n)) {
      for (j in 1:3) if (i * j == 15L && how == 1) return(invisible(i))
      if (i == 6L && how == 2) return(-i)
      if (i == 7L) tryCatch(return(invisible(n)), error = identity)
    }
  }
  for (how in 1:3) expect_seamless(f, 9L, how, delays = c(0L, 2L))
})

test_that("a recursive call that fails does not disturb the loop that made it", {
  walk <- function(depth) {
    total <- 0
    for (i in 1:6) {
      if (depth == 0 && i == 3L) stop("deep")
      total <- total + i + if (depth > 0) tryCatch(walk(depth - 1), error = function(e) -1) else 0
    }
    total
  }
  expect_seamless(function(depth) walk(depth), 2, delays = c(0L, 2L))
})

test_that("a closure that is given sites looks the same to all who are shown it", {
  inner <- function(n) {
    for (i in 1:3) n <- n + i
    list(n, sys.call(), identical(sys.function(), inner), substitute(n))
  }
  show <- function(value) list(substitute(value), value)
  expect_seamless(function(n) {
    literal <- function(k) for (i in 1:k) k
    list(show(inner(n + 1)), show(for (i in 1:3) n), body(literal), lapply(1:2, inner),
         local(inner(2)))
  }, 1)
})

test_that("a promise with hooks in it can be saved before it is forced", {
  triangle <- function(n) {
    for (i in seq_len(n)) n <- n + i
    n
  }
  keep <- function(value) function() value
  g <- jit(function(n) keep(c(triangle(n), for (i in 1:3) n <- n + 1, n)))
  expect_identical(unserialize(serialize(g(4), NULL))(), c(14, 7))
})

# ---- With the clock deciding

modes_of_loops <- function(g) {
  rows <- jit_explain(g)
  rows$mode[grepl("^(for|while) ", rows$code)]
}

test_that("nothing is compiled for a call that is short", {
  local_cache()
  g <- jit_anew(function(n) {
    for (i in 1:9) n <- n + i
    n
  }, when = "hot")
  expect_identical(g(1), 46)
  expect_match(jit_explain(g)$reason, "not run long enough")
  expect_error(jit_inspect(g), 'when = "now"', class = "rcc_not_compiled")
  expect_length(list.files(cache_dir()), 0L)
})

test_that("a loop is entered in its first call, in a helper too", {
  # R would take minutes.
  spin <- function(n) {
    s <- 0
    while (n > 0) {
      s <- s + n %% 2
      n <- n - 1
    }
    s
  }
  for (f in list(spin, function(n) c(nargs(), spin(n))[[2L]], compiler::cmpfun(spin))) {
    outcome <- in_new_process(input = f, {
      g <- rccjit::jit(input, when = "hot")
      list(g(3e8), rccjit::jit_explain(g)$mode)
    })
    expect_identical(outcome[[1L]], 1.5e8)
    expect_true("compiled" %in% outcome[[2L]])
  }
})

test_that("so is a recursion, and an expression on long vectors is not run by R first", {
  outcome <- in_new_process({
    fib <- function(n) if (n < 2) n else fib(n - 1) + fib(n - 2)
    g <- rccjit::jit(fib, when = "hot")
    h <- rccjit::jit(function(n) sum((seq_len(n) * 0.5 + 1) * 2 > 3), when = "hot")
    list(g(38), grepl("region", rccjit::jit_inspect(g)), h(5e8), rccjit::jit_explain(h)$mode)
  })
  expect_identical(outcome, list(39088169, TRUE, 499999999L, "compiled"))
})

test_that("a recursion that R has the stack for is compiled before it runs out", {
  outcome <- in_new_process({
    total <- function(x) if (length(x) == 0L) 0 else x[[1L]] + total(x[-1L])
    x <- seq_len(550L) + 0
    expected <- total(x)
    total <- rccjit::jit(total, when = "hot")
    c(total(x), expected)
  })
  expect_identical(outcome, rep(151525, 2L))
})

test_that("a loop over records learns in a baseline, and then gets optimised code", {
  script <- tempfile(fileext = ".R")
  writeLines(deparse(quote({
    g <- rccjit::jit(function(crowd, n) {
      total <- 0
      while ((n <- n - 1) > 0) {
        for (one in crowd) total <- total + if (n %% 7 == 0) length(one$at) else one$age
      }
      total
    }, when = "hot")
    cat("total", g(list(list(age = 1, at = 1:2), list(age = 2, at = 3:4)), 7e7 + 1), "\n")
  })), script)
  log <- system2(file.path(R.home("bin"), "Rscript"), script, stdout = TRUE, stderr = TRUE,
                 env = c("RCC_TRACE_TIERS=1", "RCC_CACHE_MB=0"))
  expect_match(log, "total 2.2e+08", fixed = TRUE, all = FALSE)
  loads <- grep(": loaded", log, value = TRUE)
  expect_match(loads[[1L]], "loaded as a baseline")
  expect_match(loads, "loaded, ", all = FALSE)
})

test_that("a short call is compiled though it forces an argument late, or ends in an operation", {
  outcome <- in_new_process({
    late <- function(x, by) {
      s <- nargs()
      for (v in x) s <- s + pmax(stats::runif(1L), by)
      s
    }
    named <- function(x, by) c(s = sum(sapply(x, function(v) v * v)), rev(c(u = 1, v = by)))
    run_until <- function(f, wanted) {
      g <- rccjit::jit(f, when = "hot")
      for (k in 1:500) {
        for (j in 1:50) value <- g(1:200, abs(2))
        if (any(grepl(wanted, rccjit::jit_explain(g)$reason))) return(value)
      }
    }
    list(run_until(late, "draws random numbers"), run_until(named, "R makes only that call"))
  })
  expect_identical(outcome, list(402, c(s = 2686700, v = 2, u = 1)))
})

test_that("a helper gets its sites inside replicate(), and when a solver calls it", {
  total <- function(v) {
    s <- 0
    for (i in 1:20) s <- s + (v - i)^2
    s
  }
  for (f in list(function(n) replicate(n, `{`(environment(), total(stats::runif(1L)))),
                 function(n) stats::optimise(total, c(0, n)),
                 function(n) do.call(total, list(n)))) {
    g <- jit_anew(f)
    expect_identical(transcript(g, list(30L)), transcript(compiler::cmpfun(f), list(30L)))
    expect_identical(modes_of_loops(g), "compiled")
  }
  f <- function(n) replicate(n, if (total(1) > 0) stop(length(sys.calls()) - sys.nframe()))
  expect_identical(transcript(jit_anew(f), list(2L)), transcript(compiler::cmpfun(f), list(2L)))
})

test_that("a loop that R's own functions take all the time of is left to R", {
  f <- function(n) {
    for (i in seq_len(n)) frame <- transform(data.frame(a = 0L), a = i)
    frame
  }
  g <- jit_anew(f, when = "hot")
  for (k in 1:50) {
    expect_identical(g(500L), data.frame(a = 500L))
    if (!any(grepl("long enough|still being", jit_explain(g)$reason))) break
  }
  expect_identical(modes_of_loops(g), "interpreted")
  expect_match(jit_explain(g)$reason, "transform|R's functions", all = FALSE)
})

test_that("`when` is checked, and follows its option", {
  expect_error(jit(identity, when = "later"), class = "rcc_argument_error")
  local_options(rccjit.when = NULL)
  ran <- function(...) {
    g <- jit_anew(function(x) x * 2, ...)
    g(1:40)
    jit_explain(g)$mode
  }
  expect_identical(c(ran(), ran(when = "now"), ran(strict = TRUE), ran(math = "fast")),
                   c("interpreted", "compiled", "compiled", "compiled"))
})

test_that("closures with one body share their code, but not their environments", {
  local_cache()
  scale_by <- function(k) {
    force(k)
    jit(function(x) x * k)
  }
  expect_identical(scale_by(2.5)(wave(40L)), wave(40L) * 2.5)
  cache_clear()
  g <- scale_by(-1.5)
  expect_identical(nrow(jit_explain(g)), 0L)
  expect_identical(g(wave(40L)), wave(40L) * -1.5)
  expect_compiled(g)
  expect_length(list.files(cache_dir()), 0L)

  literal <- quote(function(n) {
    for (i in 1:3) n <- n + Sys.getpid() * 0 + i
    n
  })
  plain <- jit(eval(literal, new.env()))
  own_plus <- jit(eval(literal, list2env(list(`+` = `-`))))
  expect_identical(replicate(20L, c(plain(0), own_plus(0))), matrix(c(6, -6), 2L, 20L))
})

test_that("a generic dispatches while it is being profiled", {
  size <- jit(function(x) UseMethod("size"))
  size.default <- function(x) length(x) # nolint: object_name_linter.
  utils::Rprof(tempfile())
  on.exit(utils::Rprof(NULL))
  expect_identical(size(1:3), 3L)
})
