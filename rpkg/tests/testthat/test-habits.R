# The tools that R users reach for keep working.

calls_at_error <- function(code) {
  calls <- NULL
  try(withCallingHandlers(code, error = function(e) calls <<- sys.calls()), silent = TRUE)
  vapply(calls, function(call) deparse(call, nlines = 1L), "")
}

test_that("a traceback names the user's functions", {
  checked <- function(value) {
    for (k in 1:2) if (value > 50) stop("too large")
    value
  }
  f <- function(x) {
    total <- 0
    for (i in seq_along(x)) total <- total + checked(x[i])
    total
  }
  for (strict in c(TRUE, FALSE)) {
    add_up <- jit(f, strict = strict)
    calls <- calls_at_error(add_up(1:99))
    expect_true("add_up(1:99)" %in% calls)
    expect_true(any(startsWith(calls, "checked(")))
  }
})

test_that("a text progress bar draws as in R, from a compiled loop", {
  f <- function(n) {
    bar <- utils::txtProgressBar(0, n, style = 3L, width = 20L)
    total <- 0
    for (i in seq_len(n)) {
      for (j in 1:500) total <- total + sqrt(i + j)
      utils::setTxtProgressBar(bar, i)
    }
    close(bar)
    total
  }
  g <- jit(f)
  expect_identical(differences(f, g, list(300L)), character())
  rows <- jit_explain(g)
  expect_identical(unique(rows$mode[startsWith(rows$code, "for (j")]), "compiled")
})

test_that("a cli progress bar belongs to the compiled function's frame, and ends with it", {
  f <- function(n) {
    cli::cli_progress_bar("Adding", total = n + 1)
    total <- 0
    for (i in seq_len(n)) {
      for (j in 1:500) total <- total + sqrt(i + j)
      cli::cli_progress_update()
    }
    list(total, cli::cli_progress_num())
  }
  g <- jit(f)
  expect_identical(g(300L), f(300L))
  expect_identical(cli::cli_progress_num(), 0L)
  # Called by its bare name, it is a callback too.
  cli_progress_update <- cli::cli_progress_update
  plain <- jit(function(n) {
    cli::cli_progress_bar(total = n)
    for (i in seq_len(n)) {
      for (j in 1:500) n <- n + sqrt(i + j)
      cli_progress_update()
    }
  })
  plain(300L)
  rows <- jit_explain(plain)
  expect_identical(rows$mode[grepl("^for [(](i in seq_len[(]n|j in 1:5)", rows$code)],
                   rep("compiled", 2L))
  rows <- jit_explain(g)
  expect_identical(unique(rows$mode[startsWith(rows$code, "for (j")]), "compiled")
})

test_that("Rprof() samples a compiled function, while it compiles and on threads", {
  outcome <- in_new_process(env = c("RCC_NUM_THREADS=2", "RCC_CACHE_MB=0"), {
    busy <- rccjit::jit(function(n) sum(sin(seq_len(n) / 7)^2), strict = TRUE)
    file <- tempfile()
    Rprof(file, interval = 0.002)
    for (k in 1:20) value <- busy(5e6)
    Rprof(NULL)
    list(value = value, names = rownames(summaryRprof(file)$by.total))
  })
  expect_equal(outcome$value, sum(sin(seq_len(5e6) / 7)^2), tolerance = 1e-13)
  expect_true("\"busy\"" %in% outcome$names)
})

test_that("options(rccjit.enabled = FALSE) has R run the function as it was written", {
  f <- function(x) {
    for (i in 1:3) x <- x + i
    invisible(x)
  }
  generic <- function(x) UseMethod("format")
  for (g in list(jit(f), jit(f, strict = TRUE))) {
    old <- options(rccjit.enabled = FALSE)
    expect_identical(expect_invisible(g(1)), 7)
    expect_match(jit_explain(g)$reason, "rccjit.enabled")
    expect_identical(jit(generic)(1), "1")
    options(old)
    expect_identical(g(1), 7)
    expect_identical(unique(jit_explain(g)$mode), "compiled")
  }
})

test_that("with compilation off, browser() steps through the user's own statements", {
  input <- tempfile()
  writeLines(c(
    "options(rccjit.enabled = FALSE)",
    "g <- rccjit::jit(function(x) { browser(); for (i in 1:2) x <- x * 3; x })",
    "g(1)", "n", "n", "n", "cat('x is', x, '\\n')", "c", "c"
  ), input)
  printed <- system2(file.path(R.home("bin"), "R"), c("--vanilla", "--quiet", "--interactive"),
                     stdin = input, stdout = TRUE, env = "R_TESTS=")
  expect_match(printed, "debug.*for \\(i in 1:2\\) x <- x \\* 3", all = FALSE)
  expect_match(printed, "^x is 3", all = FALSE)
  expect_false(any(grepl("External", printed)))
})
