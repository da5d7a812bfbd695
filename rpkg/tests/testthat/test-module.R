test_that("variables, kernels, reductions and functions work from C and from bitcode", {
  source <- c_file(example_source)
  bitcode <- sub("c$", "bc", source)
  run_rcc(source, "-o", bitcode)
  for (from in list(source, bitcode, readBin(bitcode, "raw", 1e6))) {
    m <- load_module(from)
    expect_identical(m$gain, 2)
    m$gain <- 3
    expect_identical(m$amplify(1:3), c(3, 6, 9))
    expect_identical(m$total(1:1000), 500500)
    y <- c(a = 1, b = 2)
    expect_identical(m$axpy(y, 1:2, 10L), c(a = 11, b = 22))
    expect_identical(y, c(a = 1, b = 2))
  }
})

test_that("a module lists its exports, and says what cannot be done with a name", {
  m <- module_of(example_source, "const int limit = 7;")
  expect_identical(names(m), c("gain", "limit", "axpy", "amplify", "total"))
  expect_identical(as.list(m)$limit, 7L)
  expect_identical(capture.output(print(m))[-1L], c(
    "variable  gain: a number",
    "constant  limit: a whole number in the range of an integer",
    "function  axpy(y, x, a)",
    "kernel    amplify(in_, .range, .into)",
    "reduction total(in_, .range)"
  ))
  m[["gain"]] <- 4
  expect_identical(m[["gain"]], 4)
  expect_refused(m$gai, "no export named `gai`", "rcc_export_error")
  expect_refused(m$other <- 1, "no export named `other`", "rcc_export_error")
  expect_refused(m$limit <- 1, "`limit` is const", "rcc_export_error")
  expect_refused(m$axpy <- 1, "`axpy` is a function", "rcc_export_error")
  expect_refused(m$gain <- "a", "`gain` must be a number, not \"a\".")
  expect_identical(m$gain, 4)
  expect_length(names(module_of()), 0L)
})

test_that("an error has the user's call and argument", {
  m <- module_of(example_source)
  failure <- expect_error(m$axpy(1:3, 1:4, 2), class = "rcc_error")
  expect_identical(conditionCall(failure), quote(m$axpy(1:3, 1:4, 2)))
  expect_identical(failure$argument, "x")
  expect_identical(
    conditionMessage(failure),
    "`x` must be a numeric vector of length 3 to match `y`, not <integer> of length 4."
  )
})

test_that("init runs once, and each load has its own variables", {
  path <- c_file("int runs;", "void init(void) { runs++; }", "void bump(void) { runs += 10; }")
  first <- load_module(path)
  second <- load_module(path)
  expect_null(expect_invisible(first$bump()))
  expect_identical(c(first$runs, second$runs), c(11L, 1L))
  expect_false("init" %in% names(first))
})

test_that("a serialised module starts again, and is still one module", {
  m <- module_of(example_source)
  m$gain <- 5
  expect_identical(in_new_process({
    before <- input$amplify(1)
    input$gain <- 3
    c(before, input$amplify(1))
  }, m), c(2, 3))
})

test_that("a function outlives its module, and the collector releases a module's handles", {
  watcher <- module_of("rcc_index live(void) { return rcc_live_vectors(); }")
  gc()
  before <- watcher$live()
  size <- module_of("static rcc_doubles kept;", "void init(void) { kept = rcc_new_doubles(3); }",
                    "int size(void) { return kept->length; }")$size
  gc()
  expect_identical(c(size(), watcher$live()), c(3, before + 1))
  rm(size)
  gc()
  expect_identical(watcher$live(), before)
})

test_that("Clang's errors and warnings become conditions", {
  expect_refused(module_of("int f(void) { return nothing; }"),
                 "test.c:2:22: error: use of undeclared identifier", "rcc_compile_error")
  expect_refused(module_of("void f(void *p) {}"), "make it static", "rcc_compile_error")
  expect_warning(m <- module_of("int f(void) { return 1.5; }"), class = "rcc_compile_warning")
  expect_identical(m$f(), 1L)
})

test_that("a source may have any name, CRLF, a byte-order mark and includes", {
  skip_if_not(l10n_info()[["UTF-8"]])
  path <- c_file(name = "it's \"\u00e9\".c")
  writeLines("#define TWO 2", file.path(dirname(path), "two.h"))
  text <- "\ufeff#pragma rcc version(1)\r\n#include \"two.h\"\r\nint gr\u00f6\u00dfe = TWO;\r\n"
  writeBin(charToRaw(text), path)
  expect_identical(load_module(path)[["gr\u00f6\u00dfe"]], 2L)
})

test_that("a file that is not a sound module is refused by name", {
  source <- c_file(example_source)
  path <- sub("c$", "bc", source)
  run_rcc(source, "-o", path)
  good <- readBin(path, "raw", 1e6)
  expect_unloadable <- function(bytes, cause) {
    writeBin(bytes, path)
    expect_refused(load_module(path), paste0("test.bc': ", cause), "rcc_module_error")
  }
  expect_unloadable(raw(), "the file is empty")
  expect_unloadable(charToRaw("text"), "not a bitcode file")
  expect_unloadable(good[1:500], "truncated module")
  expect_unloadable(replace(good, 500, !good[[500]]), "altered module")
  expect_refused(load_module("absent.bc"), "'absent.bc': there is no such", "rcc_module_error")
  expect_refused(load_module(tempdir()), "it is a directory", "rcc_module_error")
  expect_refused(load_module(c("a", "b")), "`path` must be")
  expect_refused(module_of("int nowhere(void);", "int f(void) { return nowhere(); }"),
                 "uses 'nowhere', which neither it nor this process defines", "rcc_module_error")
  expect_refused(module_of("double u(void) { return rcc_draw(rcc_current_task(), 0, 0, 1); }"),
                 "only code compiled from R", "rcc_module_error")
})

test_that("a module for another architecture is refused", {
  assembler <- Sys.which("llvm-as-22")
  skip_if_not(nzchar(assembler))
  path <- tempfile()
  writeLines(c("target triple = \"mips-unknown-linux-gnu\"", "!rcc.version = !{!0}",
               "!0 = !{!\"1\"}"), path)
  run(assembler, path, "-o", paste0(path, ".bc"))
  expect_refused(load_module(paste0(path, ".bc")), "another architecture", "rcc_module_error")
})

test_that("an export that R cannot use is an error only when it is used", {
  source <- c_file("void untyped(void *p) {}", "union { int a; } u;", "int one(void) { return 1; }")
  run_rcc(source, "-o", sub("c$", "bc", source))
  m <- load_module(sub("c$", "bc", source))
  expect_identical(m$one(), 1L)
  expect_refused(m$untyped(1), "parameter 'p' involves a pointer to void", "rcc_export_error")
  expect_refused(m$u, "involves a union", "rcc_export_error")
})

test_that("an R error from C, and an interrupt in a launch, leave the module usable", {
  m <- module_of(
    "void Rf_error(const char *, ...);",
    "void fail(int n, double y[n]) { Rf_error(\"from C\"); }",
    "void RCC_KERNEL spin(rcc_index x) { for (volatile int i = 0; i < 1000; i++) {} }",
    "int spin_from_c(void) { return rcc_foreach(spin, 1000000000000); }"
  )
  expect_error(m$fail(1:3), "from C")
  on.exit(setTimeLimit())
  for (endless in list(function() m$spin(1e12), m$spin_from_c)) {
    expect_error({
      setTimeLimit(elapsed = 0.2, transient = TRUE)
      endless()
    }, "time limit")
    setTimeLimit()
  }
  expect_null(m$spin(10))
})

test_that("a stored module of format 1 still runs", {
  skip_if_not(R.version$arch == "x86_64")
  m <- load_module(in_repository("test", "fixtures", "format-1.bc"))
  m$gain <- 3
  expect_identical(m$limits, c(-1L, 1L))
  expect_identical(m$amplify(matrix(1:4, 2), 1), matrix(c(4, 7, 10, 13), 2))
  expect_identical(m$position(3), 0:2)
  expect_error(m$position(2000), class = "rcc_launch_error")
  expect_identical(c(m$total(1:1000), m$mean(1:1000)), c(500500, 500.5))
  expect_identical(m$amplified_mean(c(0, 0), 1:2), list(value = 5.5, y = c(4, 7)))
})
