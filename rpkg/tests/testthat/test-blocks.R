# with_jit(): the oracle is the same code in an environment of its own.

contents_of <- function(home) Filter(Negate(is.function), mget(sort(names(home)), home))

# `setup` is left to R. The block is run three times over, and its `loops` must be compiled whole.
expect_block <- function(setup, code, is_native = TRUE, home = function() new.env(parent = parent),
                         parent = parent.frame()) {
  code <- substitute(code)
  setup <- substitute(setup)
  run <- function(code) {
    where <- home()
    eval(setup, where)
    c(observe(function() eval(code, where), list()), list(variables = contents_of(where)))
  }
  expected <- run(code)
  for (k in 1:3) expect_identical(run(bquote(rccjit::with_jit(.(code)))), expected)
  expect_compiled(with_jit)
  if (is_native) expect_identical(slow_parts(with_jit), character())
}

test_that("a block leaves every variable as R does", {
  expect_block(x <- wave(300L), {
    y <- numeric(length(x))
    for (i in seq_along(x)) {
      term <- x[i]^2
      if (term > 50) large <- i
      y[i] <- term + runif(1L)
    }
    sum(y)
  })
})

test_that("its value has its visibility, and its errors leave the work so far", {
  expect_block(x <- wave(99L), for (v in x) s <- v)
  expect_block(x <- wave(99L), y <- sapply(x, function(v) v + 1))
  expect_block(x <- wave(99L), sapply(x, function(v) v + 1))
  expect_block(x <- wave(99L), sum(exp(x / 9) * x))
  expect_block(x <- c(wave(99L), NA), is_native = FALSE, {
    s <- 0
    for (v in x) if (v > 0) s <- s + v
  })
})

test_that("a function from outside sees the block's variables as they are", {
  expect_block(scaled <- function(v) v * i + total, {
    total <- 0
    for (i in 1:200) total <- scaled(0.5) / 2
  })
  expect_block(before <- function() y[i - 1L], {
    y <- rep(1, 500L)
    for (i in 2:500) y[i] <- before() + 1
  })
  expect_block({
    make <- function(by) function() by * level
    twice <- make(2)
    twice <- (function(f) f)(twice)
    environment(twice)$by
  }, for (level in 1:200) last <- twice())
})

test_that("and may assign them", {
  expect_block(count <- function() calls <<- calls + 1, {
    calls <- 0
    for (i in 1:200) if (count() > 100) calls <- calls / 2
  })
  expect_block({
    calls <- 0
    count <- function() calls <<- calls + 1
  }, for (i in 1:200) last <- count() + calls)
})

test_that("it notices a function that the block defines again", {
  expect_block(is_native = FALSE, {
    step <- function(v) v
    apply_step <- function(v) step(v)
  }, {
    s <- 0
    for (i in 1:50) {
      s <- s + apply_step(i)
      if (i == 20L) step <- function(v) -v
    }
  })
  expect_block(pair <- function(v) sum(c(v, 1)), for (i in 1:50) c <- pair(i))
})

test_that("it does not see the variables of replicate()", {
  expect_block(is_native = FALSE, {
    x <- 100
    shifted <- function(v) v + x
  }, {
    for (k in 1:3) s <- k
    r <- replicate(50L, {
      x <- runif(1L)
      shifted(x)
    })
  })
})

test_that("methods are found beside the block", {
  expect_block({
    area <- function(shape) UseMethod("area")
    area.square <- function(shape) shape$side^2 + i # nolint: object_name_linter.
    tile <- structure(list(side = 2), class = "square")
  }, for (i in 1:99) a <- area(tile))
})

test_that("it works in the global environment", {
  seen <- in_new_process({
    weight <- function(v) v * rate
    mean.numeric <- function(x, ...) -1 # nolint: object_name_linter.
    total <- 0
    rccjit::with_jit(for (rate in 1:100) total <- total + weight(2))
    modes <- rccjit::jit_explain(rccjit::with_jit)$mode
    rccjit::with_jit(for (i in 1:100) m <- mean(c(i, 0.5)))
    list(total, rate, modes, m)
  })
  expect_identical(seen, list(10100, 100L, "compiled", -1))
})

test_that("in a function it is like the code itself", {
  count <- 0
  f <- function(x, ..., limit = 2 * length(x)) {
    rccjit::with_jit({
      for (v in x) {
        count <<- count + 1
        if (v * sum(...) > limit) return(list(v, sys.call(), missing(limit)))
      }
    })
    "none"
  }
  expect_identical(f(1:9, 1, 2), list(7L, quote(f(1:9, 1, 2)), TRUE))
  expect_identical(f(1:9, 0), "none")
  expect_identical(count, 16)
  for (i in 1:5) with_jit(if (i == 3L) break)
  expect_identical(i, 3L)
})

test_that("code that is passed on is evaluated where it was written", {
  wrapper <- function(...) with_jit(...)
  wrapper(for (i in 1:3) here <- i)
  expect_identical(here, 3L)
})

test_that("locked and active variables are respected", {
  expect_block(is_native = FALSE, {
    s <- 0
    lockBinding("s", environment())
  }, {
    for (j in 1:99) t <- j
    for (i in 1:99) s <- s + i
  })
})

test_that("it takes the options of jit()", {
  expect_error(with_jit(for (i in 1:2) eval(i), strict = TRUE), class = "rcc_unsupported")
  with_jit(for (i in 1:2) s <- i, strict = TRUE)
  expect_compiled(with_jit)
  error <- expect_error(with_jit(stop("ran"), math = "loose"), class = "rcc_argument_error")
  expect_identical(conditionCall(error)[[1L]], quote(with_jit))
  expect_error(with_jit(), class = "rcc_argument_error")
})

test_that("jit() refuses a block before it runs", {
  has_run <- FALSE
  expect_error(jit({
    has_run <- TRUE
  }), "with_jit()", fixed = TRUE, class = "rcc_argument_error")
  expect_error(jit(for (i in 1:2) has_run <- TRUE), "with_jit()", fixed = TRUE)
  expect_false(has_run)
  expect_true(is_jitted(jit({
    function(x) x
  })))
})

test_that("random programs agree with R as blocks, whose functions are defined outside them", {
  as_block <- function(f, strict) {
    statements <- as.list(body(f))[-1L]
    is_outside <- vapply(statements, defines_function, NA)
    block <- as.call(c(quote(`{`), statements[!is_outside]))
    with_body(f, as.call(c(quote(`{`), statements[is_outside], bquote(rccjit::with_jit(.(block))))))
  }
  count <- as.integer(Sys.getenv("RCC_TEST_PROGRAMS", "16")) %/% 8L
  compiled <- logical()
  for (kind in names(grammars)) {
    for (seed in 600L + seq_len(count)) {
      failure <- random_failure(kind, seed, as_block, function(g) {
        compiled <<- c(compiled, "compiled" %in% modes_of(with_jit))
      })
      expect(is.null(failure), paste(failure, collapse = "\n"))
    }
  }
  expect_gt(mean(compiled), 0.4)
})
