# The limits in docs/compiled.md. Past each, the answer is still R's, and comes soon.

# Calls the function that `make()` builds, in a process with 30 s of processor time and 4 GB.
outcome_under_caps <- function(make) {
  environment(make) <- globalenv()
  in_new_process(input = make, env = "RCC_NUM_THREADS=1", {
    stopifnot(system2("prlimit", c("--cpu=30", "--as=4000000000", "--pid", Sys.getpid())) == 0L)
    compiler::enableJIT(0L) # R's own compiler would take most of the time.
    f <- input()
    g <- rccjit::jit(f)
    list(
      same = identical(g(1), f(1)), reasons = rccjit::jit_explain(g)$reason,
      strictly = tryCatch(rccjit::jit(f, strict = TRUE)(1) == f(1), rcc_unsupported = toString)
    )
  })
}

test_that("an expression that is nested too deeply is left to R, or refused", {
  outcome <- outcome_under_caps(function() {
    deep <- Reduce(function(code, k) call("+", code, k), 1:900, quote(x))
    eval(bquote(function(x) {
      for (i in 1:3) x <- .(deep)
      x
    }), globalenv())
  })
  expect_true(outcome$same)
  expect_identical(outcome$reasons, "it is nested more than 400 levels deep")
  expect_match(outcome$strictly, "nested more than 400")
})

test_that("inlining that doubles at each level is given up", {
  outcome <- outcome_under_caps(function() {
    home <- new.env(parent = globalenv())
    home$f0 <- function(x) x + 1
    for (k in 1:40) {
      below <- as.name(paste0("f", k - 1L))
      code <- bquote(function(x) if (x > .(k)) .(below)(x / 2) else .(below)(x + 3))
      home[[paste0("f", k)]] <- eval(code, home)
    }
    eval(quote(function(x) {
      for (i in 1:3) x <- f40(x)
      x
    }), home)
  })
  expect_true(outcome$same)
  expect_match(outcome$reasons, "too large", all = FALSE)
  expect_true(outcome$strictly)
})

test_that("a function that reaches too many closures calls some of them through R", {
  outcome <- outcome_under_caps(function() {
    home <- new.env(parent = globalenv())
    names <- paste0("f", 1:500)
    for (k in 1:500) home[[names[[k]]]] <- eval(bquote(function(x) x / 2 + .(k)), home)
    steps <- lapply(names, function(name) bquote(x <- .(as.name(name))(x)))
    eval(bquote(splice = TRUE, function(x) {
      for (i in 1:3) { ..(steps) } # nolint: brace_linter.
      x
    }), home)
  })
  expect_true(outcome$same)
  expect_match(outcome$strictly, "functions")
})

test_that("a loop of 20,000 statements is not compiled", {
  outcome <- outcome_under_caps(function() {
    steps <- sprintf("x <- if (x > %d) x / 2 else x + 3", 1:20000)
    eval(parse(text = c("function(x) { for (i in 1:3) {", steps, "}; x }")), globalenv())
  })
  expect_true(outcome$same)
  expect_match(outcome$reasons, "more than 40000 calls")
  expect_match(outcome$strictly, "more than 40000 calls")
})

test_that("past 32 versions of one region, R takes the new kinds of input", {
  arguments <- paste0("x", 1:6)
  f <- eval(str2lang(sprintf("function(%1$s) c(%1$s)", toString(arguments))))
  g <- jit(f)
  kinds <- expand.grid(rep(list(list(1L, 2.5)), 6L))
  reasons <- vapply(1:40, function(k) {
    values <- unname(lapply(kinds, `[[`, k))
    expect_identical(do.call(g, values), do.call(f, values))
    toString(jit_explain(g)$reason)
  }, "")
  expect_identical(grep("too many kinds", reasons), 33:40)
})
