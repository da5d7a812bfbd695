#' Compile a block of code or a script
#'
#' `with_jit()` evaluates a block, and `jit_source()` a script, as R would. Their loops, and the
#' functions that they call, are compiled once that will pay. Variables are assigned where they
#' would be without them, and output, warnings, errors and random numbers are the same.
#'
#' A function that a script defines at its top level is left as [jit()] would return it, so it is
#' also fast when you call it later.
#'
#' Any code can see the variables of a block, so they all have to be kept up to date. A loop with
#' temporary variables can therefore use threads only inside a function.
#'
#' `jit_explain(with_jit)` and `jit_explain(jit_source)` report on the latest block and script.
#'
#' @param expr Code, usually in braces.
#' @param file As in [source()]. If it cannot be read or parsed, none of it is run, and the error
#'   has the class `rcc_source_error`.
#' @param ... Options of [jit()], by name. `jit_source()` also takes the arguments of [source()].
#' @return The value of `expr`; and what [source()] returns.
#' @examples
#' total <- 0
#' with_jit(for (i in 1:1e5) total <- total + sqrt(i))
#' total
#'
#' script <- tempfile(fileext = ".R")
#' writeLines("walk <- 0; for (i in 2:1e5) walk[i] <- walk[i - 1] + rnorm(1)", script)
#' jit_source(script, local = TRUE)
#' length(walk)
#' @export
with_jit <- function(expr, ...) {
  check_supplied(missing(expr), "expr")
  code <- substitute(expr)
  options <- options_from(list(...), sys.call())
  caller <- parent.frame()
  # Code that has been passed on in `...` belongs to another environment.
  is_passed_on <- is.call(code) && !any(vapply(as.list(sys.call()), identical, NA, code))
  if (is.null(options) || !is.call(code) || is_passed_on) return(expr)
  block <- new_block(code, options, braces_of(code))
  latest$with_jit <- list(block)
  .External2(C_run_block, block, caller)
}

#' @rdname with_jit
#' @export
jit_source <- function(file, ...) {
  call <- sys.call()
  arguments <- list(...)
  check_supplied(missing(file) && is.null(arguments$exprs), "file")
  is_option <- seq_along(arguments) %in% which(names(arguments) %in% names(formals(jit)))
  options <- options_from(arguments[is_option], call)
  ofile <- if (!missing(file)) file # Scripts look for this in the frame of source().
  check_script(ofile, call)

  caller <- parent.frame()
  blocks <- list()
  has_begun <- FALSE
  prepare <- function(exprs, envir) {
    has_begun <<- TRUE
    if (is.null(options) || !is.call(exprs[[1L]])) return(exprs)
    exprs[[1L]] <- as_seen_before(exprs[[1L]], attr(exprs, "srcref")[[1L]])
    if (defines_function(exprs[[1L]])) {
      exprs[[1L]][[3L]] <- .Call(C_jit, eval(exprs[[1L]][[3L]], envir), options)
      return(exprs)
    }
    block <- new_block(exprs[[1L]], options, attr(exprs, "srcref")[[1L]])
    blocks[[length(blocks) + 1L]] <<- block
    `attributes<-`(as.expression(list(link_saved(block))), attributes(exprs))
  }
  reader <- list2env(list(source = source_with(caller, prepare)))
  on.exit(latest$jit_source <- blocks)
  withCallingHandlers(
    do.call("source", c(if (!missing(file)) list(file), arguments[!is_option]), TRUE, reader),
    error = function(error) if (!has_begun) stop_source(ofile, conditionMessage(error), call)
  )
}

# What jit_explain() reports on, by the name of the function that ran it; and scripts'
# `expressions`.
latest <- new.env(parent = emptyenv())

# The options that jit() makes of these arguments; NULL if it changes nothing in this R.
options_from <- function(arguments, call) {
  sample <- tryCatch(do.call(jit, c(list(function() NULL), arguments), quote = TRUE),
                     rcc_error = function(error) stop(replace(error, "call", list(call))))
  .Call(C_state_of, sample)$options
}

# A function whose body is to be evaluated in an environment that is not its frame.
new_block <- function(code, options, srcref) {
  block <- eval(call("function", NULL, code), baseenv())
  attr(block, "srcref") <- srcref
  .Call(C_jit, block, c(options, block = TRUE))
}

is_block <- function(f) isTRUE(.Call(C_state_of, f)$options$block)

# The source reference of code in braces, if it has one.
braces_of <- function(code) {
  opening <- attr(code, "srcref")[[1L]]
  whole <- attr(code, "wholeSrcref")
  if (is_call_of(code, "{") && !is.null(opening) && !is.null(whole)) {
    starts <- c(1L, 2L, 5L, 7L)
    srcref(attr(opening, "srcfile"), replace(as.integer(whole), starts, opening[starts]))
  }
}

# What has been compiled belongs to the very object that the parser made. So a script that is run
# again gets the same objects, where it has not changed.
as_seen_before <- function(code, srcref) {
  most <- 256L
  key <- if (is.null(srcref)) {
    code
  } else {
    list(utils::getSrcFilename(srcref, TRUE), c(srcref), as.character(srcref))
  }
  is_same <- function(old) identical(old$key, key, num.eq = FALSE, single.NA = FALSE)
  known <- Find(is_same, latest$expressions)
  if (!is.null(known)) return(known$code)
  latest$expressions <- c(list(list(key = key, code = code)), utils::head(latest$expressions, most))
  code
}

defines_function <- function(code) {
  is_call_of(code, c("<-", "=")) && length(code) == 3L && is.name(code[[2L]]) &&
    is_call_of(code[[3L]], "function")
}

# R's source(), as if `caller` had called it, but that it evaluates what `prepare` makes of each
# expression.
source_with <- function(caller, prepare) {
  if (is.null(engine$evaluate)) {
    engine$evaluate <- compiler::cmpfun(with_body(eval, bquote({
      expr <- prepare(expr, envir)
      .(body(eval))
    })))
  }
  own <- list2env(list(prepare = prepare, parent.frame = function() caller),
                  parent = environment(source))
  own$eval <- `environment<-`(engine$evaluate, own)
  `environment<-`(source, own)
}

check_script <- function(file, call) {
  if (is.null(file) || inherits(file, "connection")) return(invisible())
  if (!is_string(file)) stop_argument("file", "a path or a connection", file, call)
  if (dir.exists(file)) stop_source(file, "it is a folder.", call)
  is_path <- !file %in% c("", "stdin", "clipboard") && !grepl("://", file, fixed = TRUE)
  if (is_path && !file.exists(file)) stop_source(file, "there is no such file.", call)
}

stop_source <- function(file, cause, call) {
  name <- if (is.character(file)) sprintf(" `%s`", file) else ""
  stop_rcc("rcc_source_error", sprintf("Cannot run the script%s: %s", name, cause),
           file = file, call = call)
}
