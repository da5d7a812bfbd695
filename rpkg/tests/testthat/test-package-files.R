# What compile_package() reads, writes and refuses.

twice <- c("twice <- function(x) {", "  declare(type(x = double(n)))", "  2 * x", "}")

contents_of <- function(path) {
  files <- list.files(path, recursive = TRUE)
  stats::setNames(tools::md5sum(file.path(path, files)), files)
}

expect_refused <- function(code, pattern, ..., class = "rcc_source_error") {
  path <- new_package(code, ...)
  before <- contents_of(path)
  expect_error(compile_package(path), pattern, class = class)
  expect_identical(contents_of(path), before)
}

test_that("a second run changes nothing, and the last declaration takes the files with it", {
  path <- new_package(twice)
  before <- contents_of(path)
  expect_setequal(basename(compile_package(path)),
                  c("rcc_runtime.h", "rcc_exports.c", "zzz_rcc.R", "Makevars", "NAMESPACE"))
  expect_length(compile_package(path), 0L)
  writeLines(twice[-2L], file.path(path, "R", "code.R"))
  compile_package(path)
  writeLines(twice, file.path(path, "R", "code.R"))
  expect_identical(contents_of(path), before)
  expect_false(dir.exists(file.path(path, "src")))
})

test_that("the workspace and the options play no part", {
  code <- "f <- function(a) { declare(type(a = double(n, n))); a %*% a + pi }"
  compile_package(path <- new_package(code))
  local_options(matprod = "internal", OutDec = ",", scipen = -9, digits = 3L)
  assign("pi", function() 3, globalenv())
  on.exit(rm("pi", envir = globalenv()), add = TRUE)
  expect_length(compile_package(path), 0L)
})

test_that("files as Windows saves them work, and keep their line endings", {
  path <- new_package(paste0(c("\ufeff", rep("", 3L)), twice, "\r"), NAMESPACE = "export(twice)\r")
  compile_package(path)
  expect_identical(readChar(file.path(path, "NAMESPACE"), 1000L),
                   sprintf("export(twice)\r\nuseDynLib(%s)\r\n", basename(path)))
})

test_that("a function whose effect could be repeated is refused, with its line", {
  declared <- function(...) c("", "f <- function(x) {", "  declare(type(x = double(n)))", ..., "}")
  expect_refused(declared("y <- x", "count <<- count + 1", "y"), "R/code.R:5: .*assigns `count`")
  expect_refused(c(declared("x <- x + 1", "note(x)"), "note <- function(x) seen <<- x"),
                 "R/code.R:5: .*assigns `seen`")
  expect_refused(declared("for (v in x) {", "cat(v)", "}"), "R/code.R:5: .*has an effect")
})

test_that("what the C cannot do is refused, for every function at once", {
  declared <- function(name, code) {
    sprintf("%s <- function(x) { declare(type(x = double(n))); %s }", name, code)
  }
  expect_refused(c(declared("f", "paste(x, 1)"), twice, declared("g", "lm(x ~ 1)")),
                 "R/code.R:1: .*\nR/code.R:6: ")
  expect_refused(c(declared("f", "x * w"), "w <- c(a = 1)"), "R/code.R:1: .*reads `w`")
  expect_refused(declared("f", "function() x"), "R/code.R:1: ")
  expect_refused(declared("f", "tools::file_ext(x)"), "R/code.R:1: ")
  expect_refused("f <- function(x, y) { declare(type(x = double(n))); y }", "`y` has no type")
  expect_refused(c(twice, "1 +* 2"), "R/code.R:5: unexpected")
})

test_that("a line that is left to R is reported", {
  code <- append(twice, "  if (length(x) > 9) message('long')", 2L)
  expect_message(compile_package(new_package(code)), "R/code.R:3: R runs any call that reaches")
})

test_that("it replaces no file of the author's, and says what the package lacks", {
  refused <- function(...) expect_refused(twice, ..., class = "rcc_package_error")
  refused("rcc_exports.c` was not written by", "src/rcc_exports.c" = "int mine;")
  refused("add `rcc_exports.o`", "src/Makevars" = "OBJECTS = a.o", "src/a.c" = "int a;")
  refused("name it last", DESCRIPTION = c("Package: listed", "Collate: 'code.R'"))
  refused("no valid field", DESCRIPTION = "Package: a\"b")
  expect_error(compile_package(tempfile()), "no file DESCRIPTION", class = "rcc_package_error")
  expect_error(compile_package(1), class = "rcc_argument_error")
})

test_that("it works beside registered routines, and leaves their flags", {
  ways <- both_ways(
    c(twice, "seven <- function() .Call(C_seven)"), name = "has.own",
    NAMESPACE = "useDynLib(has.own, .registration = TRUE, .fixes = 'C_')",
    "src/Makevars" = "PKG_CPPFLAGS = -DSEVEN=7",
    "src/own.c" = c(
      "#include <Rinternals.h>", "#include <R_ext/Rdynload.h>",
      "static SEXP seven(void) { return Rf_ScalarInteger(SEVEN); }",
      "static const R_CallMethodDef calls[] = {{\"seven\", (DL_FUNC)seven, 0}, {0}};",
      "void R_init_has_own(DllInfo *dll) {", "R_registerRoutines(dll, 0, calls, 0, 0);",
      "R_useDynamicSymbols(dll, FALSE);", "R_forceSymbols(dll, TRUE);", "}"
    ), flags = "-O1"
  )
  expect_built(ways, "twice", wave(3L))
  expect_identical(ways$built$seven(), 7L)
})
