#' Load a module of C kernels
#'
#' Loads a module that the `rcc` command compiled, or compiles one from C first, and gives its
#' exports to R. Arguments are checked and converted, and are never modified.
#'
#' `m$name(...)` calls a function, launches a kernel or a reduction, or makes a struct. `m$name`
#' reads a variable, and `m$name <- value` sets it. Printing the module lists its exports.
#'
#' A size that can be worked out from an array, as `n` can from `x[n]`, is not an argument. A
#' function returns its value, or the one array that it writes, or a named list of these. A launch
#' takes `.dim` if it has no input, `.range` to run only some elements, and `.into` for the rest of
#' the result. Names that are reserved in R get a `_`, as in `in_`.
#'
#' A function that takes and returns only `SEXP` is called as by `.Call`, with copies of the
#' arguments that it may write to. A file that includes `Rinternals.h` needs no pragma. Printing
#' shows the result that [routine_types()] would infer, and a loop of [jit()] calls it directly.
#'
#' Each call of `load_module()` has its own variables. A module can be serialised; its variables
#' then start again from their initial values.
#'
#' @param path A `.bc` file, a `.c` or `.fs` file to compile, or a raw vector that holds a `.bc`
#'   file.
#' @param search Whether `path` is relative to the R file that is being sourced, or to the package
#'   that is being loaded. The stubs that `rcc --reflect` writes use this.
#' @param device Where its launches run: see [devices()]. [jit_explain()] of the module then says
#'   where those of the latest call did.
#' @return An environment of class `rcc_module`.
#' @section Errors:
#' All have the class `rcc_error`, and one of `rcc_compile_error`, `rcc_module_error` for a file
#' that cannot be loaded, `rcc_export_error` for a name that cannot be used in that way,
#' `rcc_argument_error`, `rcc_launch_error` for an abandoned launch, `rcc_range_error` for a 64-bit
#' result that no double holds, and `rcc_memory_error`.
#' @examples
#' file <- tempfile(fileext = ".c")
#' writeLines(c(
#'   "#pragma rcc version(1)",
#'   "double gain = 2;",
#'   "double RCC_KERNEL amplify(double in) { return gain * in; }"
#' ), file)
#' m <- load_module(file)
#' m$gain <- 3
#' m$amplify(1:4)
#' @export
load_module <- function(path, search = FALSE, device = "cpu") {
  check_supplied(missing(path), "path")
  check_flag(search, "search")
  device <- check_devices(device)
  if (is.raw(path)) {
    name <- "the bitcode"
    bitcode <- path
  } else {
    if (!is.character(path) || length(path) != 1L || is.na(path)) {
      stop_argument("path", "the path of a file, or a raw vector", path, sys.call())
    }
    # The module keeps its name, and R refuses a package that remembers where it was installed.
    name <- encodeString(path, quote = "'")
    if (search) path <- find_module(path, parent.frame())
    bitcode <- read_module_file(path, encodeString(path, quote = "'"), sys.call())
    if (grepl("[.](c|fs)$", path, ignore.case = TRUE, useBytes = TRUE)) {
      bitcode <- compile_module(path, name, bitcode, device, sys.call())
    }
  }
  handle <- .Call(C_module_open, bitcode, enc2utf8(name), parent.frame(), device)
  new_module(handle, name, device)
}

read_module_file <- function(path, name, call) {
  problem <- if (!file.exists(path)) {
    "there is no such file"
  } else if (dir.exists(path)) {
    "it is a directory"
  } else if (file.access(path, 4L) != 0L) {
    "it cannot be read"
  } else if (grepl("[.][Rr]$", path, useBytes = TRUE)) {
    "it is an R file; compile it with `rcc` first"
  }
  if (!is.null(problem)) {
    stop_rcc("rcc_module_error", sprintf("Cannot load %s: %s.", name, problem), call = call)
  }
  readBin(normalizePath(path), "raw", file.size(path))
}

compile_module <- function(path, name, source, device, call) {
  result <- .Call(C_module_compile, enc2native(path.expand(path)), source, any(device != "cpu"))
  text <- sub("\n$", "", iconv(result$diagnostics, "UTF-8", "UTF-8", sub = "byte"))
  if (is.null(result$bitcode)) {
    message <- sprintf("Cannot compile %s:\n%s", name, text)
    stop_rcc("rcc_compile_error", message, diagnostics = text, call = call)
  }
  if (nzchar(text)) warning(warningCondition(text, class = "rcc_compile_warning", call = call))
  result$bitcode
}

# Functions are bindings. Variables are not, not even active ones, because lazy loading would
# replace those with their values. The module's own fields start with a dot, as no C name does.
new_module <- function(handle, name, device) {
  exports <- .Call(C_module_exports, handle)
  names(exports) <- vapply(exports, function(export) export$name, "")
  # One environment holds the handle, so that a serialised module still has just one.
  home <- list2env(list(.handle = handle), parent = topenv())
  positions <- stats::setNames(seq_along(exports), names(exports))
  is_variable <- vapply(exports, function(export) export$kind %in% c("variable", "constant"), NA)
  functions <- lapply(positions[!is_variable], function(position) {
    export_function(exports[[position]], position, home)
  })
  source <- .Call(C_module_r_source, handle)
  if (!is.null(source)) functions <- c(functions, declared_functions(source, device))
  variables <- positions[is_variable]
  fields <- list(.name = name, .home = home, .exports = exports, .variables = variables,
                 .names = c(names(variables), names(functions)))
  module <- list2env(c(functions, fields), parent = emptyenv())
  lockEnvironment(module, bindings = TRUE)
  structure(module, class = "rcc_module")
}

export_function <- function(export, position, home) {
  names <- c(export$required, export$optional)
  defaults <- c(rep(alist(, ), length.out = length(export$required)), # nolint: commas_linter.
                rep(list(NULL), length(export$optional)))
  formals <- stats::setNames(defaults, names)
  if (nzchar(export$obstacle)) formals <- formals(function(...) NULL)
  use <- lapply(c(".External", "C_module_use", ".handle"), as.name)
  body <- as.call(c(use, position, lapply(names, as.name)))
  if (length(export$results) == 0L) body <- as.call(list(quote(base::invisible), body))
  as.function(c(formals, body), home)
}

#' @export
`$.rcc_module` <- function(x, name) {
  if (!is.character(name) || length(name) != 1L || is.na(name) || !nzchar(name)) {
    stop_argument("name", "the name of an export", name, NULL)
  }
  export <- .subset2(x, name)
  if (is.function(export)) return(export)
  position <- variable_position(x, name)
  .External(C_module_use, .subset2(x, ".home")$.handle, position)
}

#' @export
`$<-.rcc_module` <- function(x, name, value) { # nolint: object_name_linter.
  position <- variable_position(x, name)
  .External(C_module_use, .subset2(x, ".home")$.handle, position, value)
  x
}

#' @export
`[[.rcc_module` <- `$.rcc_module`

#' @export
`[[<-.rcc_module` <- `$<-.rcc_module`

variable_position <- function(module, name) {
  variables <- .subset2(module, ".variables")
  found <- match(name, names(variables))
  if (length(found) == 1L && !is.na(found)) return(variables[[found]])
  message <- if (isTRUE(name %in% names(module))) {
    sprintf("`%s` is a function, so it cannot be set.", name)
  } else {
    sprintf("The module has no export named `%s`. Print it to list them.", toString(name))
  }
  stop_rcc("rcc_export_error", message)
}

#' @export
names.rcc_module <- function(x) as.character(.subset2(x, ".names"))

#' @export
length.rcc_module <- function(x) length(names(x))

#' @export
as.list.rcc_module <- function(x, ...) sapply(names(x), function(name) x[[name]], simplify = FALSE)

#' @rawNamespace S3method(utils::.DollarNames, rcc_module)
.DollarNames.rcc_module <- function(x, pattern = "") grep(pattern, names(x), value = TRUE) # nolint

#' @export
print.rcc_module <- function(x, ...) {
  exports <- .subset2(x, ".exports")
  kinds <- vapply(names(x), function(name) c(exports[[name]]$kind, "function")[[1L]], "")
  usages <- vapply(names(x), function(name) {
    export <- exports[[name]]
    if (isTRUE(nzchar(export$obstacle))) {
      sprintf("%s: not for R, because %s", name, export$obstacle)
    } else if (isTRUE(nzchar(export$holds))) {
      sprintf("%s: %s", name, export$holds)
    } else {
      returns <- if (isTRUE(nzchar(export$returns))) paste(" ->", export$returns) else ""
      sprintf("%s(%s)%s", name, toString(names(formals(x[[name]]))), returns)
    }
  }, "")
  cat(sprintf("<rcc_module> from %s\n", .subset2(x, ".name")))
  writeLines(paste(format(kinds), usages))
  invisible(x)
}
