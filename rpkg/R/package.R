#' Give a package C for its declared functions
#'
#' Writes portable C for each function of a package that declares the types of its arguments, and
#' the R code that calls it. The package then needs only R and a C compiler: neither its users nor
#' CRAN need rccjit. Run it again after you edit such a function, or one that it calls.
#'
#' ```r
#' ar1 <- function(n, phi) {
#'   declare(type(n = integer(1)), type(phi = double(1)))
#'   x <- numeric(n)
#'   for (t in seq_len(n)[-1L]) x[t] <- phi * x[t - 1L] + rnorm(1)
#'   x
#' }
#' ```
#'
#' A type is `double`, `integer` or `logical`, of one size for a vector and two for a matrix. A size
#' that is a name stands for any. An argument whose default is a constant has the type of that. A
#' variable of the package that takes computing, such as a table, can be declared too.
#'
#' The R function stays, and gives the answer whenever the C cannot: for arguments of other types
#' or with names, for an error or a warning, and after an edit. So results, errors and random
#' numbers are always those of R. R then starts the call again, which is why a function is refused
#' if it assigns outside itself or always prints. The C works on numbers, and can return them in
#' lists, with constant names and classes. A message names each line that it leaves to R. With the
#' environment variable `RCC_EXPLAIN` set, each call says whether C or R ran it, and why.
#'
#' @section Files:
#' It writes `src/rcc_exports.c`, `src/rcc_runtime.h` and `R/zzz_rcc.R`, and adds `useDynLib()` to
#' `NAMESPACE`. Keep them with the package's other sources. It removes them once no function is
#' declared, and never replaces a file that it did not write.
#'
#' Independent loops use OpenMP's threads, so `OMP_NUM_THREADS` limits them. The flags for that go
#' into `src/Makevars`, unless the package has its own, or has C++ or Fortran. Loops then use one
#' thread until you add `$(SHLIB_OPENMP_CFLAGS)` to `PKG_CFLAGS` and `PKG_LIBS`.
#'
#' Other code in `src/`, by hand or from Rcpp, needs no change. Run `compile_package()` again after
#' adding the first such file.
#'
#' @param path The folder of the package's sources. None of its code is run, except to define
#'   functions and constants.
#' @return Invisibly, the paths of the files that were written or removed. If a function cannot be
#'   compiled, nothing is, and the error has the class `rcc_source_error`. It is
#'   `rcc_package_error` for any other fault of the package.
#' @examples
#' path <- file.path(tempfile(), "demo")
#' dir.create(file.path(path, "R"), recursive = TRUE)
#' writeLines(c("Package: demo", "Version: 1.0"), file.path(path, "DESCRIPTION"))
#' writeLines("export(total)", file.path(path, "NAMESPACE"))
#' writeLines(c("total <- function(x) {", "  declare(type(x = double(n)))", "  sum(x^2)", "}"),
#'            file.path(path, "R", "total.R"))
#' basename(compile_package(path))
#' @export
compile_package <- function(path = ".") {
  if (!is_string(path)) stop_argument("path", "the path of a folder", path, sys.call())
  package <- read_package(path)
  exports <- read_package_exports(package)
  texts <- translate_package(exports)
  invisible(write_package(package, names(exports), texts))
}

stop_package <- function(path, format, ...) {
  message <- sprintf("Cannot compile the package in `%s`: %s.", path, sprintf(format, ...))
  stop_rcc("rcc_package_error", message, path = path)
}

# Its `code` is in the order in which R reads it.
read_package <- function(path) {
  description <- file.path(path, "DESCRIPTION")
  for (needed in c("DESCRIPTION", "NAMESPACE")) {
    if (!file.exists(file.path(path, needed))) stop_package(path, "it has no file %s", needed)
  }
  text <- sub("^\ufeff", "", readLines(description, warn = FALSE), useBytes = TRUE)
  fields <- tryCatch(
    read.dcf(textConnection(text), c("Package", "Encoding", "Collate"))[1L, ],
    error = function(failure) stop_package(path, "in DESCRIPTION, %s", conditionMessage(failure))
  )
  if (!grepl(paste0("^", .standard_regexps()$valid_package_name, "$"), fields[["Package"]])) {
    stop_package(path, "its DESCRIPTION has no valid field `Package`")
  }
  files <- tools::list_files_with_type(file.path(path, "R"), "code", full.names = FALSE)
  code <- sort(union(files, glue_file), method = "radix")
  if (!is.na(fields[["Collate"]])) code <- scan(text = fields[["Collate"]], what = "", quiet = TRUE)
  list(path = path, name = fields[["Package"]], code = code[code %in% c(files, glue_file)],
       encoding = if (is.na(fields[["Encoding"]])) "UTF-8" else fields[["Encoding"]])
}

# Gives the errors of `work` the place in `file` that they are about.
in_file <- function(file, work) {
  tryCatch(work, rcc_source_error = function(failure) {
    failure$message <- paste0(paste(c(file, failure$line), collapse = ":"), ": ", failure$message)
    failure$file <- file
    stop(failure)
  })
}

read_package_exports <- function(package) {
  standard <- new.env(parent = baseenv()) # The workspace must play no part.
  for (name in c("stats", "utils")) {
    importIntoEnv(standard, getNamespaceExports(name), asNamespace(name), getNamespaceExports(name))
  }
  home <- new.env(parent = standard)
  exports <- list()
  for (name in setdiff(package$code, glue_file)) {
    file <- file.path("R", name)
    found <- in_file(file, suppressWarnings(
      read_definitions(read_source(file.path(package$path, file), package$encoding), home)
    ))
    if (length(found) > 0L && !isTRUE(match(name, package$code) < match(glue_file, package$code))) {
      stop_package(package$path, "`%s` must be read after `%s`; name it last in the field %s",
                   glue_file, name, "`Collate` of DESCRIPTION")
    }
    exports[names(found)] <- lapply(found, c, file = file)
  }
  lapply(exports, with_implied_types)
}

# Gives arguments the types of their defaults, and the package samples of its declared variables.
with_implied_types <- function(export) {
  home <- environment(export$compiled)
  arguments <- formals(export$compiled)
  for (name in setdiff(names(export$types), c(names(arguments), names(home), ""))) {
    home[[name]] <- in_file(export$file, sample_of(export$types[[name]], name, export$line))
  }
  defaults <- arguments[has_default(arguments) & !names(arguments) %in% names(export$types)]
  for (name in names(Filter(function(code) is_constant(code, home), defaults))) {
    value <- tryCatch(eval(defaults[[name]], home), condition = function(condition) NULL)
    export$types[[name]] <- type_like(value)
  }
  export
}

# NULL unless it is a plain vector of numbers.
type_like <- function(value) {
  if ((is.numeric(value) || is.logical(value)) && is.null(attributes(value))) {
    call(typeof(value), if (length(value) == 1L) 1L else quote(n))
  }
}

# The C of each, by the name that it defines. Every function that fails is reported.
translate_package <- function(exports) {
  old <- options(matprod = "default", check.bounds = FALSE, warnPartialMatchArgs = FALSE)
  on.exit(options(old))
  stems <- sprintf("f%d_%.14s", seq_along(exports), # The compiler cuts long names short.
                   gsub("[^A-Za-z0-9]", "_", names(exports), useBytes = TRUE))
  texts <- Map(function(stem, export) {
    tryCatch(in_file(export$file, translate_for_package(export, stem)), rcc_source_error = identity)
  }, stems, exports)
  failures <- Filter(Negate(is.character), texts)
  if (length(failures) > 0L) {
    failures[[1L]]$message <- paste(vapply(failures, conditionMessage, ""), collapse = "\n")
    stop(failures[[1L]])
  }
  texts
}

translate_for_package <- function(export, stem) {
  withCallingHandlers(
    refusing(.Call(C_translate_for_package, export$compiled, sample_frame(export), stem,
                   export$name)),
    rcc_gap = function(gap) {
      message(sprintf("%s:%d: R runs any call that reaches `%s`: %s.", export$file, gap$line,
                      gap$code, gap$reason))
    }
  )
}

glue_template <- function() system.file("glue", glue_file, package = "rccjit", mustWork = TRUE)

# The compiler calls this, for the text by which the glue knows a function.
source_lines <- function(f) {
  glue <- new.env(parent = baseenv())
  sys.source(glue_template(), glue, keep.source = FALSE)
  sub(" +$", "", glue$.rcc_source(f))
}
