# The limits in docs/architecture.md. Past each, the answer is still R's, and comes soon.

# Calls the function that `make()` builds, in a process with 30 s of processor time and 4 GB.
outcome_under_caps <- function(make, ...) {
  environment(make) <- globalenv()
  in_new_process(input = list(make, list(...)), env = "RCC_NUM_THREADS=1", {
    stopifnot(system2("prlimit", c("--cpu=30", "--as=4000000000", "--pid", Sys.getpid())) == 0L)
    f <- input[[1L]]()
    g <- rccjit::jit(f)
    list(
      same = vapply(input[[2L]], function(x) identical(g(x), f(x)), NA),
      rows = as.data.frame(rccjit::jit_explain(g)),
      strictly = tryCatch(rccjit::jit(f, strict = TRUE)(input[[2L]][[1L]]), rcc_unsupported = toString)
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
  }, 1)
  expect_true(outcome$same)
  expect_match(outcome$strictly, "nested")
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
  }, 1)
  expect_true(outcome$same)
  expect_match(outcome$rows$reason, "too large", all = FALSE)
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
  }, 1)
  expect_true(outcome$same)
  expect_match(outcome$strictly, "functions")
})

test_that("a loop of 20,000 statements is not compiled", {
  outcome <- outcome_under_caps(function() {
    steps <- sprintf("x <- if (x > %d) x / 2 else x + 3", 1:20000)
    eval(parse(text = c("function(x) { for (i in 1:3) {", steps, "}; x }")), globalenv())
  }, 1)
  expect_true(outcome$same)
  expect_match(outcome$rows$reason, "too large", all = FALSE)
})
