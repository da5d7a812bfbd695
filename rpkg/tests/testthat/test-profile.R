# Where jit_explain() says that the time went. Each program spends nearly all of it in one place.

first_line <- function(g) as.list(attr(jit_explain(g), "profile")[1L, ])

# Takes this long, whoever runs it.
dawdle <- function(seconds) Sys.sleep(seconds)

test_that("an inner loop of compiled code is blamed, and only it gets a note", {
  g <- jit(with_source(
    "function(n) {", "s <- 1", "for (k in 1:50) s <- s + k", "for (i in 1:20) {", "s <- s / 2",
    "for (j in seq_len(n)) s <- sqrt(s + j)", "}", "s", "}"
  ))
  g(1e6)
  rows <- jit_explain(g)
  expect_identical(rows$line[rows$share > 0.5], 6L)
  expect_lte(sum(rows$share), 1 + 1e-9)
  expect_identical(first_line(g)[c("fun", "line")], list(fun = "", line = 6L))
  expect_gt(first_line(g)$compiled, 0.5)
  printed <- utils::capture.output(print(rows))
  expect_match(printed[[1L]], "^The call took .* in compiled code")
  expect_length(grep("> [", printed, fixed = TRUE), 1L)
  expect_match(printed[[length(printed)]], "nothing to change")
})

test_that("so is a call of R in a compiled loop", {
  g <- jit(with_source(
    "function(x) {", "s <- 0", "for (i in 1:200) {", "s <- s + sqrt(i)",
    "s <- s + sum(besselJ(x, 0))", "}", "s", "}"
  ))
  g(abs(wave(4000L)))
  rows <- jit_explain(g)
  expect_identical(rows$mode[rows$share > 0.5], "callback")
  expect_identical(first_line(g)$line, 5L)
  expect_gt(first_line(g)$routines, 0.5)
})

test_that("and a statement that R runs, in a loop or not", {
  lines <- c("function() {", "a <- Sys.getpid()", "for (i in 1:4) {", "a <- Sys.getpid() + i",
             "b <- dawdle(%s)", "}", "b <- Sys.getpid()", "return(dawdle(%s))", "}")
  for (when in c("hot", "now")) {
    for (case in list(list(c(0.05, 0), 5L), list(c(0, 0.2), 8L))) {
      text <- do.call(sprintf, c(paste(lines, collapse = "\n"), as.list(case[[1L]])))
      g <- jit(with_source(text), when = when)
      g()
      expect_identical(first_line(g)$line, case[[2L]])
      expect_identical(with(jit_explain(g), line[which.max(share)]), case[[2L]])
    }
  }
  g <- jit(with_source("function() {", "a <- dawdle(0)", "return(dawdle(0.1))", "}"), when = "hot")
  g()
  expect_identical(first_line(g)$line, 3L)
})

test_that("a line of a callee is named with its function", {
  settle <- with_source("", "function(s, n) {", "for (j in seq_len(n)) s <- sqrt(s + j)", "s", "}")
  caller <- with_source("function(n) {", "on.exit()", "s <- settle(1, n)", "s", "}")
  inliner <- with_source("function(n) {", "s <- 0", "for (i in 1:2) s <- settle(s, n)", "s", "}")
  check <- function(f) {
    g <- jit_anew(f)
    g(1e7)
    expect_identical(first_line(g)[c("fun", "line")], list(fun = "settle", line = 3L))
    expect_identical(with(jit_explain(g), line[share > 0.5]), 3L)
    expect_output(print(jit_explain(g)), "settle() line 3", fixed = TRUE)
  }
  check(caller)
  check(inliner)
  settle <- jit(settle)
  check(caller)
})

test_that("only the latest call counts, and not the time after an error", {
  g <- jit(with_source(
    "function(n, m) {", "s <- 1", "for (j in seq_len(n)) s <- sqrt(s + j)",
    "for (j in seq_len(m)) s <- sqrt(s + j)", "stop('no')", "}"
  ))
  try(g(3e7, 1), silent = TRUE)
  try(g(1, 1e7), silent = TRUE)
  Sys.sleep(0.5)
  expect_identical(first_line(g)$line, 4L)
})

test_that("a forked process has a profile of its own", {
  g <- jit(function(n) {
    s <- 1
    for (j in seq_len(n)) s <- sqrt(s + j)
    s
  })
  g(10)
  job <- parallel::mcparallel({
    g(1e7)
    sum(jit_explain(g)$share)
  })
  expect_gt(parallel::mccollect(job)[[1L]], 0.5)
})

test_that("a block has the lines of its file", {
  f <- with_source("", "function() with_jit({", "s <- 1", "for (j in 1:1e7) s <- sqrt(s + j)", "})")
  f()
  expect_identical(first_line(with_jit)$line, 4L)
  expect_match(jit_inspect(with_jit), "sqrt")
})
