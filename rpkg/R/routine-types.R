#' Infer what native routines take and return
#'
#' Works out, from their code alone, what the `.Call`, `.External` and `.C` routines in some files
#' expect and give back. Nothing is run. The files are analysed together, so helpers are followed
#' from one to another.
#'
#' A cell says `unknown` where the analysis cannot tell. Alternatives are joined by `|`, and the
#' elements of a list by `,`.
#'
#' @param files Paths of `.c`, `.ll` or `.bc` files, or of the source folders of packages.
#' @param cflags Flags for the C compiler, one in each string. R's headers are found without any.
#' @return A data frame of strings, with a row for each routine:
#'
#'   * `routine`, `interface`, `registered_as`, `file` and `line`.
#'   * `types`: the `typeof()` of the result; `argument` for an argument or a copy of one, `none` if
#'     the routine never returns, and `void` for `.C`.
#'   * `names` and `element_types`: of the result, where it is a list.
#'   * `length`: a number, `length(argN)`, or `value(argN)` for an argument's first element.
#'   * `dim`, `class`, the names of all `attributes`, and the whole `result` in words.
#'   * `parameters`, `parameter_types`, and those that it `writes` to, with `?` if it may.
#'   * `raises`: `always`, `yes`, `indirectly` or `no`; and the `messages`, one on each line.
#'   * `recursive` and `indirect_calls`.
#'
#'   The attributes `parameters`, `registered`, `call_sites` and `call_graph` are data frames too.
#' @section Files that do not compile:
#' They are left out, with a warning of class `rcc_compile_warning` that holds Clang's diagnostics.
#' @examples
#' file <- tempfile(fileext = ".c")
#' writeLines(c(
#'   "#include <Rinternals.h>",
#'   "SEXP signs(SEXP x) {",
#'   "  SEXP out = allocVector(LGLSXP, XLENGTH(x));",
#'   "  for (R_xlen_t i = 0; i < XLENGTH(x); i++) LOGICAL(out)[i] = REAL(x)[i] > 0;",
#'   "  return out;",
#'   "}"
#' ), file)
#' routine_types(file)[c("routine", "types", "length", "parameter_types")]
#' @export
routine_types <- function(files, cflags = character()) {
  check_supplied(missing(files), "files")
  if (!is.character(files) || length(files) == 0L || anyNA(files)) {
    stop_argument("files", "the paths of files or folders", files, sys.call())
  }
  if (!is.character(cflags) || anyNA(cflags)) {
    stop_argument("cflags", "a character vector without `NA`", cflags, sys.call())
  }
  absent <- files[!file.exists(files)]
  if (length(absent) == length(files)) {
    stop_argument("files", "the paths of files or folders that exist", absent[[1L]], sys.call())
  }
  found <- .Call(C_routine_types, enc2native(path.expand(files)),
                 enc2native(cflags[nzchar(cflags)]), enc2native(.libPaths()))
  text <- sub("\n$", "", iconv(found$diagnostics, "UTF-8", "UTF-8", sub = "byte"))
  if (nzchar(text)) {
    warning(warningCondition(paste0("Some of the input was not analysed:\n", text),
                             diagnostics = text, class = "rcc_compile_warning", call = sys.call()))
  }
  tables <- lapply(found[-1L], list2DF)
  do.call(structure, c(list(tables$routines), tables[-1L]))
}
