# A C file with these lines, in a folder of its own.
c_file <- function(..., name = "test.c") {
  path <- file.path(tempfile("module"), name)
  dir.create(dirname(path))
  writeLines(c("#pragma rcc version(1)", ...), path, useBytes = TRUE)
  path
}

module_of <- function(...) load_module(c_file(...))

# The tests run in the repository, against the package in its build tree.
in_repository <- function(...) {
  path <- test_path("..", "..", "..", ...)
  skip_if_not(file.exists(path), "this needs the repository")
  normalizePath(path)
}

run <- function(program, ...) {
  libraries <- paste0("R_LIBS=", shQuote(paste(.libPaths(), collapse = ":")))
  log <- suppressWarnings(
    system2(program, shQuote(c(...)), stdout = TRUE, stderr = TRUE, env = c("R_TESTS=", libraries))
  )
  if (!is.null(attr(log, "status"))) stop(paste(c(program, "failed:", log), collapse = "\n"))
  invisible(log)
}

# The compiler that built the package is sure to be there.
build_c <- function(lines, ...) {
  files <- tempfile(fileext = c(".c", ""))
  writeLines(lines, files[[1L]])
  run(file.path(run("llvm-config-22", "--bindir"), "clang"), files[[1L]], "-o", files[[2L]], ...)
  files[[2L]]
}

run_rcc <- function(...) {
  driver <- file.path(system.file(package = "rccjit"), "..", "..", "bin", "rcc")
  skip_if_not(file.exists(driver), "this needs the build tree")
  run(driver, ...)
}

expect_refused <- function(code, message, class = "rcc_argument_error") {
  failure <- expect_error(code, class = class)
  expect_match(conditionMessage(failure), message, fixed = TRUE)
}

example_source <- c(
  "double gain = 2;",
  "double RCC_KERNEL amplify(double in) { return gain * in; }",
  "static void add(double *sum, double in) { *sum += in; }",
  "#pragma rcc reduce(total) accumulator(add)",
  "void axpy(rcc_index n, double y[n], const double x[n], double a) {",
  "  for (rcc_index i = 0; i < n; i++) y[i] += a * x[i];",
  "}"
)
