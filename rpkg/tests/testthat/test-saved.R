test_that("a function saved in format 1 still runs, compiled", {
  g <- readRDS(test_path("fixtures", "format-1.rds"))
  expect_identical(g(c(1.5, 2.5)), 8)
  expect_identical(g(1:40, k = 3L), 2460)
  expect_identical(unique(jit_explain(g)$mode), "compiled")
})

test_that("a function saved in format 2 still runs, compiled", {
  g <- readRDS(test_path("fixtures", "format-2.rds"))
  expect_identical(g(c(1.5, 2.5), "squares"), 8.5)
  expect_identical(g(c(1, -2, 3)), -1)
  expect_identical(jit_explain(g)$mode, "compiled")
})

test_that("a function saved in format 3 still runs, with its callbacks and its callees", {
  g <- readRDS(test_path("fixtures", "format-3.rds"))
  expect_identical(g(c(1, 20, 3)), 14 + 5 + 24)
  expect_identical(setdiff(c("compiled", "callback"), jit_explain(g)$mode), character())
  expect_identical(g(c(1, 20), "twice"), 2 * (11 + 5 + 21))
  expect_error(g(1, start = 5L), class = "rcc_type_error")
})

test_that("a function saved in format 4 still runs, on its device", {
  g <- readRDS(test_path("fixtures", "format-4.rds"))
  expect_identical(g(wave(100L)), wave(100L) + 1)
  expect_match(jit_explain(g)$device, "^opencl")
})

test_that("a function saved in format 5 still runs, with the attributes of its original", {
  g <- readRDS(test_path("fixtures", "format-5.rds"))
  expect_identical(attributes(g), list(unit = "m", class = "measure"))
  expect_identical(g(c(1, 20), "twice"), 2 * (1 + 210))
  expect_true("compiled" %in% jit_explain(g)$mode)
})

test_that("a function that was saved with the class `rcc_function` prints, and can lose it", {
  for (format in 1:4) {
    g <- readRDS(test_path("fixtures", sprintf("format-%d.rds", format)))
    expect_true(is_jitted(g))
    printed <- capture.output(print(g))
    expect_match(printed[[1L]], "^function ?[(]")
    expect_false(any(grepl("External", printed)))
    expect_identical(class(jit(g)), "function")
  }
})

test_that("a function saved in a later format is refused", {
  g <- jit(function(x) x + 1)
  assign("rccjit_format", 7L, .Call(C_state_of, g))
  later <- unserialize(serialize(g, NULL))
  expect_error(later(1), "format 7", class = "rcc_format_error")
  expect_error(jit_explain(later), class = "rcc_format_error")
})

test_that("a function that has run does not save the data of its callees", {
  size <- in_new_process({
    total <- local({
      data <- runif(1e6)
      function(n) {
        for (i in 1:3) n <- n + data[i] * nargs()
        n
      }
    })
    g <- rccjit::jit(function(n) {
      nargs()
      total(n)
    })
    g(1)
    stopifnot("compiled" %in% rccjit::jit_explain(g)$mode)
    c(length(serialize(g, NULL)), unserialize(serialize(g, NULL))(1) - total(1))
  })
  expect_lt(size[[1L]], 1e5)
  expect_identical(size[[2L]], 0)
})

test_that("a function that has been saved still evaluates its defaults in compiled code", {
  f <- function(n, step = 0.5, start = n * 2) {
    for (i in seq_len(n)) start <- start + step
    start
  }
  g <- unserialize(serialize(jit(f, strict = TRUE), NULL))
  expect_identical(g(30L), f(30L))
  expect_identical(slow_parts(g), character())
})

test_that("a function saved in format 6 still runs, with its options", {
  g <- readRDS(test_path("fixtures", "format-6.rds"))
  expect_identical(g(c(1, 20)), 421)
  expect_compiled(g)
  expect_error(g(1L, identity), class = "rcc_type_error")
})

test_that("a saved function holds nothing that its calls have made", {
  f <- function(n) {
    for (i in 1:3) n <- n + nargs()
    n
  }
  environment(f) <- globalenv()
  g <- jit(f)
  before <- serialize(g, NULL)
  g(1)
  expect_compiled(g)
  expect_identical(serialize(g, NULL), before)
})

test_that("where rccjit is missing, it runs as plain R, in its own frame", {
  size <- function(x, ...) {
    while (is.null(x)) return(invisible(sys.call()))
    UseMethod("size")
  }
  environment(size) <- globalenv()
  seen <- in_new_process(input = jit(size), {
    .libPaths(character(), include.site = FALSE)
    size.default <- function(x, ...) sys.nframe() - sys.parent() # nolint: object_name_linter.
    list(withVisible(input(NULL)), (function() input(1))(), isNamespaceLoaded("rccjit"))
  })
  expect_identical(seen, list(list(value = quote(input(NULL)), visible = FALSE), 2L, FALSE))
})
