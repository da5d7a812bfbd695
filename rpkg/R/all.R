#' Compile every function of a package or an environment
#'
#' Replaces each function with what [jit()] makes of it. For a package, that holds wherever its
#' functions are found: inside it, on the search path, in the packages that import it, and as S3
#' methods. Nothing is compiled until it will pay, and nothing changes on disk.
#'
#' Left as they are: S4 generics and methods, functions that are being debugged or traced, other
#' names for R's own functions, active bindings, and variables that have not been evaluated yet.
#'
#' @section In a package of your own:
#' With `rccjit` under `Suggests`, this makes the package faster for those who have it:
#' ```r
#' .onLoad <- function(libname, pkgname) {
#'   if (requireNamespace("rccjit", quietly = TRUE)) rccjit::jit_all(pkgname)
#' }
#' ```
#'
#' @param where The name of a package, which is loaded if need be; or an environment, such as
#'   `globalenv()`. An environment that is not a package's must not be locked, nor its functions.
#'   Otherwise nothing is replaced, and the error has the class `rcc_locked_error`, or
#'   `rcc_package_error` for a package that cannot be used.
#' @param ... Options of [jit()], by name.
#' @return Invisibly, a function without arguments that puts the originals back. It leaves alone
#'   what has been assigned since.
#' @examples
#' model <- new.env()
#' model$square <- function(x) x^2
#' undo <- jit_all(model)
#' is_jitted(model$square)
#' undo()
#' is_jitted(model$square)
#' @export
jit_all <- function(where, ...) {
  call <- sys.call()
  check_supplied(missing(where), "where")
  options <- options_from(list(...), call)
  home <- home_of(where, call)
  originals <- Filter(function(f) is_replaceable(f, home), closures_of(home))
  if (!isNamespace(home)) check_unlocked(home, names(originals), substitute(where), call)
  if (is.null(options)) originals <- list()
  jitted <- lapply(originals, function(f) .Call(C_jit, without_declarations(f), options))
  exchange(home, originals, jitted)
  invisible(function() exchange(home, jitted, originals))
}

# The namespace, for anything that stands for a package.
home_of <- function(where, call) {
  if (is.environment(where)) {
    is_attached <- startsWith(environmentName(where), "package:") || identical(where, baseenv())
    if (!isNamespace(where) && !is_attached) return(where)
    where <- environmentName(where)
  }
  if (!is_string(where)) {
    stop_argument("where", "an environment or the name of a package", where, call)
  }
  package <- sub("^package:", "", where)
  refuse <- function(cause) {
    stop_rcc("rcc_package_error", sprintf("Cannot compile the package `%s`: %s", package, cause),
             package = package, call = call)
  }
  if (package %in% c("base", "compiler", "methods", "rccjit")) refuse("rccjit itself runs on it.")
  tryCatch(getNamespace(package), error = function(error) refuse(conditionMessage(error)))
}

closures_of <- function(home) {
  own <- .Call(C_closures_in, home)
  if (!isNamespace(home)) return(own)
  # A method need not have a name in its package.
  registered <- lapply(method_tables(home), function(table) .Call(C_closures_in, table))
  c(own, Filter(function(f) identical(environment(f), home), unlist(registered, use.names = FALSE)))
}

is_replaceable <- function(f, home) {
  owner <- environment(f)
  is_of_r <- isNamespace(owner) && !identical(owner, home) &&
    environmentName(owner) %in% c("base", "stats", "utils")
  !is_of_r && !isS4(f) && !isdebugged(f) && !is_jitted(f)
}

check_unlocked <- function(home, functions, code, call) {
  locked <- Filter(function(name) bindingIsLocked(name, home), functions)
  if (!environmentIsLocked(home) && length(locked) == 0L) return(invisible())
  what <- if (environmentIsLocked(home)) "it" else sprintf("`%s`", locked[[1L]])
  message <- sprintf("Cannot replace the functions of `%s`: %s is locked.",
                     abbreviate_code(code), what)
  stop_rcc("rcc_locked_error", message, call = call)
}

# R registers a package's methods as promises. Those of `home` are evaluated, so that they are seen.
method_tables <- function(home) {
  tables <- lapply(c(lapply(loadedNamespaces(), getNamespace), globalenv()), `[[`,
                   ".__S3MethodsTable__.")
  tables <- Filter(is.environment, tables)
  if (isNamespace(home)) {
    methods <- getNamespaceInfo(home, "S3methods")
    names <- paste(methods[, 1L], methods[, 2L], sep = ".")
    for (table in tables) mget(intersect(names, names(table)), table)
  }
  tables
}

exchange <- function(home, old, new) {
  places <- c(home, method_tables(home))
  if (isNamespace(home)) {
    users <- getNamespaceUsers(home)
    attached <- intersect(paste0("package:", c(environmentName(home), users)), search())
    imports <- lapply(users, function(user) parent.env(getNamespace(user)))
    places <- c(places, lapply(attached, as.environment), imports)
  }
  for (place in places) .Call(C_exchange_closures, place, old, new)
}
