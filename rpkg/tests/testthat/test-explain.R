two_loops <- function() {
  with_source(
    "# The function starts on line 2.",
    "function(x) {",
    "  y <- numeric(length(x))",
    "  for (i in seq_along(x)) y[i] <- x[i] * x[i] + 1",
    "  # A comment, which deparse() drops.",
    "  for (i in 2:length(x)) y[i] <- y[i - 1] * 0.5 + y[i]",
    "  y",
    "}"
  )
}

loop_rows <- function(g) {
  rows <- as.data.frame(jit_explain(g))
  rows[startsWith(rows$code, "for"), ]
}

test_that("the explanation has the documented columns, and no rows before a call", {
  g <- jit(two_loops())
  types <- c(
    line = "integer", code = "character", mode = "character", simd = "logical",
    threads = "logical", device = "character", reason = "character", share = "double"
  )
  expect_s3_class(jit_explain(g), "data.frame")
  expect_identical(vapply(jit_explain(g), typeof, ""), types)
  expect_identical(nrow(jit_explain(g)), 0L)
  expect_output(print(jit_explain(g)), "call the function first")
  g(wave(40L))
  expect_identical(vapply(jit_explain(g), typeof, ""), types)
  expect_setequal(jit_explain(g)$device, "cpu")
})

test_that("lines are those of the source, or else of deparse()", {
  g <- jit(two_loops())
  g(wave(40L))
  expect_identical(loop_rows(g)$line, c(4L, 6L))
  bare <- utils::removeSource(two_loops())
  g <- jit(bare)
  g(wave(40L))
  expect_identical(loop_rows(g)$line, grep("for (", deparse(bare), fixed = TRUE))
})

test_that("loops that look alike, and loops in callees, get their own lines", {
  total <- function(x) {
    s <- 0
    for (e in x) s <- s + e
    s
  }
  loop <- "for (i in seq_along(x)) x[i] <- x[i] + 1"
  g <- jit(with_source("function(x) {", loop, loop, "total(x)", "}"))
  g(wave(40L))
  expect_identical(loop_rows(g)$line, 2:4)
})

test_that("SIMD and threads are reported as they ran", {
  local_threads(2L)
  g <- jit(two_loops())
  g(wave(2e6))
  rows <- loop_rows(g)
  expect_identical(rows$mode, c("compiled", "compiled"))
  expect_identical(rows$simd, c(TRUE, FALSE))
  expect_identical(rows$threads, c(TRUE, FALSE))
  expect_identical(nzchar(rows$reason), c(FALSE, TRUE))
  g(wave(40L))
  expect_identical(loop_rows(g)$threads, c(FALSE, FALSE))
})

test_that("only the latest call is reported", {
  g <- jit(function(x) sqrt(x), strict = TRUE)
  g(structure(1, unit = "m"))
  expect_identical(jit_explain(g)$mode, "generic")
  expect_match(jit_explain(g)$reason, "other attributes")
  g(1:40)
  expect_identical(jit_explain(g)$mode, "compiled")
})

test_that("the explanation prints as annotated source", {
  g <- jit(two_loops())
  g(wave(40L))
  printed <- capture.output(print(jit_explain(g)))
  at <- grep("^6 \\|   for \\(i in 2:length", printed)
  expect_length(at, 1L)
  expect_match(printed[at + 1L], "> [compiled] for (i in 2:length(x))", fixed = TRUE)
  expect_output(print(jit_explain(g)[c("line", "mode")]), "line +mode")
})

test_that("jit_inspect() shows C, LLVM IR and assembly", {
  g <- jit(function(x) x * 2.5)
  g(wave(40L))
  patterns <- c(c = "#pragma rcc version", llvm = "fmul", asm = "mul")
  for (what in names(patterns)) {
    code <- jit_inspect(g, what)
    expect_type(code, "character")
    expect_length(code, 1L)
    expect_match(code, patterns[[what]])
    expect_identical(capture.output(print(code)), strsplit(code, "\n")[[1L]])
  }
  expect_identical(jit_inspect(g), jit_inspect(g, "c"))
})

test_that("jit_inspect() needs compiled code to have run", {
  g <- jit(function(x) eval(x))
  expect_error(jit_inspect(g), class = "rcc_not_compiled")
  g(1)
  expect_error(jit_inspect(g), class = "rcc_not_compiled")
})

test_that("a fused reduction has no temporary vector", {
  allocates <- function(f) {
    g <- jit(f, strict = TRUE)
    g(wave(1000L), 0.1, 0.5)
    expect_identical(slow_parts(g), character())
    # A sum has room for one block of its terms.
    any(!grepl("32768", grep("rcc_reserve", unlist(strsplit(jit_inspect(g), "\n")), value = TRUE)))
  }
  expect_true(allocates(function(x, a, b) exp(a * x + b)))
  expect_false(allocates(function(x, a, b) sum(exp(a * x + b))))
  expect_false(allocates(function(x, a, b) {
    linear <- a * x + b
    sum(exp(linear))
  }))
})
