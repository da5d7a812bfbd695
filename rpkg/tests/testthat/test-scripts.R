# jit_source(): the oracle is source().

script_with <- function(..., ending = "\n", opening = raw(), encoding = "UTF-8") {
  file <- tempfile("a script's name", fileext = ".R")
  text <- paste0(c(...), ending, collapse = "")
  writeBin(c(opening, iconv(text, "UTF-8", encoding, toRaw = TRUE)[[1L]]), file)
  file
}

walk <- c(
  "# A random walk", "step <- function(v) v + rnorm(1L) * spread", "spread <- 2",
  "x <- numeric(300L)", "for (i in 2:300) {", "  x[i] <- step(x[i - 1L])", "}", "x[300L]",
  "message('done')", "print(i)", "invisible(range(x))"
)

expect_like_source <- function(file, ..., is_compiled = TRUE) {
  run <- function(reader) {
    where <- new.env()
    call <- NULL
    seen <- observe(function() {
      withCallingHandlers(reader(file, local = where, ...),
                          error = function(error) call <<- conditionCall(error))
    }, list())
    c(seen, list(call, Filter(Negate(is.function), mget(sort(names(where)), where))))
  }
  expect_identical(run(jit_source), run(source))
  if (is_compiled) expect_compiled(jit_source)
}

test_that("a script does what it does under source(), with each of its options", {
  file <- script_with(walk)
  expect_like_source(file)
  expect_like_source(file, echo = TRUE, keep.source = TRUE)
  expect_like_source(file, print.eval = TRUE, keep.source = FALSE)
  expect_like_source(script_with(walk, "basename(getwd())"), chdir = TRUE)
})

test_that("its errors and warnings are the same, and so is what it had done before", {
  expect_like_source(script_with(walk, "stop('no')", "late <- 1"))
  expect_like_source(script_with(walk, "for (k in 1:40) if (k == 30L) stop('at ', k)"))
  expect_like_source(script_with(walk, "k <- 1L", "for (j in 1:40) k <- k * 2L"))
  expect_like_source(script_with(walk, "return(5)", "late <- 1"))
})

test_that("a file may be saved in any way that source() takes", {
  expect_like_source(script_with(walk, ending = "\r\n"), keep.source = TRUE)
  skip_if_not(l10n_info()$`UTF-8`)
  text <- c(walk, "name <- 'Zo\u00eb'")
  expect_like_source(script_with(text, opening = as.raw(c(239, 187, 191))), encoding = "UTF-8-BOM")
  expect_like_source(script_with(text, encoding = "latin1"), encoding = "latin1")
})

test_that("`local` means the caller, and the default is the global environment", {
  f <- function() {
    jit_source(script_with("for (i in 1:3) here <- i"), TRUE)
    here
  }
  expect_identical(f(), 3L)
  seen <- in_new_process(input = script_with(walk, "own <- sys.frame(1L)$ofile"), {
    rccjit::jit_source(input)
    list(i, rccjit::jit_explain(rccjit::jit_source)$mode)
  })
  expect_identical(seen, list(300L, "compiled"))
})

test_that("it reads connections and expressions too", {
  where <- new.env()
  connection <- textConnection("for (i in 1:4) s <- i")
  on.exit(close(connection))
  expect_null(jit_source(connection, local = where)$value)
  jit_source(exprs = expression(t <- s + 1L), local = where)
  expect_identical(where$t, 5L)
})

test_that("its functions stay fast, and lines are the file's", {
  where <- new.env()
  utils::capture.output(suppressMessages(jit_source(script_with(walk), where, keep.source = TRUE)))
  expect_identical(jit_explain(jit_source)$line, 5L)
  expect_output(print(jit_explain(jit_source)), "6 |   x[i] <- step", fixed = TRUE)
  expect_true(is_jitted(where$step))
  where$step(1)
  expect_compiled(where$step)
})

test_that("a script that cannot be read is named, and none of it is run", {
  where <- new.env()
  for (file in c(tempfile(), tempdir(), script_with("early <- 1", "for (i in 1:3 {"))) {
    error <- expect_error(jit_source(file, local = where), class = "rcc_source_error")
    expect_match(conditionMessage(error), file, fixed = TRUE)
  }
  expect_match(conditionMessage(error), ":2:15: unexpected", fixed = TRUE)
  expect_length(where, 0L)
  expect_error(jit_source(1), class = "rcc_argument_error")
  expect_error(jit_source(), class = "rcc_argument_error")
  expect_error(jit_source(script_with(walk), when = "soon"), class = "rcc_argument_error")
})
