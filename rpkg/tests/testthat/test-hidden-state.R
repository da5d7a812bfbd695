# No R code runs while compiled code holds the frame or the generator's state.

# Both versions are called with the same seed by `caller`, which gives what it saw.
expect_seen_alike <- function(f, caller) {
  g <- jit(f)
  for (seed in 1:4) {
    seen <- lapply(list(g, f), function(h) {
      set.seed(seed)
      list(caller(h), runif(1L))
    })
    expect_identical(seen[[1L]], seen[[2L]])
    if (seed == 1L) expect_compiled(g)
  }
}

# nolint start: object_name_linter.
test_that("`.Random.seed` can be read between draws", {
  expect_seen_alike(function(n) {
    at <- integer(n)
    for (i in seq_len(n)) {
      for (j in 1:20) x <- runif(1)
      at[i] <- .Random.seed[2L]
    }
    list(at, x, .Random.seed)
  }, function(h) h(40L))
})

test_that("`.Random.seed` can be assigned between draws, in a callee too", {
  rewind <- function(to) .Random.seed <<- to
  expect_seen_alike(function(n) {
    saved <- .Random.seed
    out <- numeric(n)
    for (i in seq_len(n)) {
      if (i %% 3L == 0L) .Random.seed <<- saved
      if (i %% 5L == 0L) rewind(saved)
      if (i %% 7L == 0L) .Random.seed[2L] <<- i
      for (j in 1:20) out[i] <- out[i] + runif(1)
    }
    out
  }, function(h) h(40L))
})

test_that("an argument that is `.Random.seed` is read when R would read it", {
  expect_seen_alike(function(seed) {
    for (i in 1:30) x <- runif(1)
    list(x, seed)
  }, function(h) h(.Random.seed))
})
# nolint end

counts <- c(1:30, 2.5, 3, 4.5, 6)

test_that("a handler of Rmath's warning sees the frame as it is", {
  expect_seen_alike(function(x) {
    out <- numeric(length(x))
    at <- NULL
    withCallingHandlers(
      for (i in seq_along(x)) out[i] <- choose(5, x[i]) + dpois(x[i], 2),
      warning = function(w) {
        at <<- c(at, i, sum(out))
        invokeRestart("muffleWarning")
      }
    )
    list(out, at)
  }, function(h) h(counts))
})

test_that("results stand when Rmath's warning ends a loop", {
  expect_seen_alike(function(x) {
    out <- numeric(length(x))
    tryCatch(for (i in seq_along(x)) out[i] <- dpois(x[i], 2), warning = function(w) NULL)
    list(i, out)
  }, function(h) h(counts))
  log <- NULL
  expect_seen_alike(function(x) {
    total <- 0
    on.exit(log <<- c(i, total))
    for (i in seq_along(x)) total <- total + dpois(x[i], 2)
  }, function(h) list(tryCatch(h(counts), warning = conditionMessage), log))
})

test_that("Rmath's warnings come once each, and their handler draws from the stream", {
  logged <- function(h) {
    log <- list()
    value <- withCallingHandlers(h(counts), warning = function(w) {
      log <<- c(log, conditionMessage(w), runif(1L))
      invokeRestart("muffleWarning")
    })
    list(value, log)
  }
  expect_seen_alike(function(x) {
    total <- 0
    for (v in x) total <- total + runif(1) + dpois(v, 2)
    total
  }, logged)
  expect_seen_alike(function(x) {
    for (k in 1:20) x <- x * 1
    sum(dpois(x, 2), sqrt(x - 2))
  }, logged)
})

test_that("a function that may warn is compiled beside `<<-`", {
  expect_fast(function(x) for (v in x) total <<- total + dpois(v, 2), list(1:30),
              outer = list(total = 0))
})

# What is left in `f`'s environment when `stop_it` has ended it. It never ends by itself.
after_stop <- function(f, stop_it) {
  environment(f) <- list2env(list(count = 0, seen = numeric(64L)))
  g <- jit(f, strict = TRUE)
  g(100, 2)
  expect_identical(slow_parts(g), character())
  list2env(list(count = 0, seen = numeric(64L)), environment(f))
  stop_it(g(2e9, 2e5))
  as.list(environment(f))
}

by_time_limit <- function(call) {
  on.exit(setTimeLimit())
  setTimeLimit(elapsed = 0.2)
  expect_identical(conditionCall(expect_error(call, "time limit"))[[1L]], quote(g))
}

# Evaluates `call`, and has the user interrupt it. `handle` is called with that condition.
interrupting <- function(call, handle) {
  has_come <- FALSE
  withCallingHandlers({
    # A signal is ignored until system() has returned.
    script <- "(until test -e %s; do sleep 0.05; done; sleep 0.3; kill -INT %d)"
    system(sprintf(script, shQuote(returned <- tempfile()), Sys.getpid()), wait = FALSE)
    file.create(returned)
    force(call)
    for (k in 1:3000) if (!has_come) Sys.sleep(0.01)
    stopifnot(has_come)
  }, interrupt = function(e) {
    has_come <<- TRUE
    handle(e)
  })
  call
}

by_interrupt <- function(call) {
  expect_true(tryCatch(interrupting(call, identity), interrupt = function(e) TRUE))
}

test_that("what `<<-` has stored stands after an interrupt or a time limit", {
  in_sapply <- function(n, steps) {
    sum(sapply(seq_len(min(n, 1e6)), function(i) {
      x <- i / (n + 1)
      for (j in seq_len(steps)) x <- 3.9 * x * (1 - x)
      count <<- count + 1
      seen[i %% 64 + 1] <<- count
      x
    }))
  }
  around_recursion <- function(n, steps) {
    fib <- function(k) if (k < 2) k else fib(k - 1) + fib(k - 2)
    sum(sapply(seq_len(min(n, 1e6)), function(i) {
      count <<- count + 1
      seen[i %% 64 + 1] <<- count
      fib(min(steps, 25))
    }))
  }
  for (f in list(in_sapply, around_recursion)) {
    for (stop_it in list(by_time_limit, by_interrupt)) {
      left <- after_stop(f, stop_it)
      expect_gt(left$count, 0)
      expect_identical(left$seen[[left$count %% 64 + 1]], left$count)
    }
  }
})

resuming <- function(call) interrupting(call, function(e) invokeRestart("resume"))

test_that("a handler that resumes after an interrupt changes no result", {
  count <- 0
  g <- jit(function(n) {
    x <- 0.5
    for (k in 1:n) {
      count <<- count + 1
      for (j in 1:1000) x <- 3.9 * x * (1 - x)
    }
    x
  }, strict = TRUE)
  expected <- g(2e5)
  expect_identical(list(resuming(g(2e5)), count), list(expected, 4e5))
})

test_that("a vector that is half updated in place is never updated again", {
  g <- jit(function(x, steps) {
    for (i in seq_along(x)) {
      v <- x[i]
      for (j in seq_len(steps)) v <- 3.9 * v * (1 - v)
      x[i] <- v
    }
    x
  }, strict = TRUE)
  g(1:5000 / 5001, 2L)
  expect_error(resuming(g(1:5000 / 5001, 30000000L)), "cannot be resumed")
})
