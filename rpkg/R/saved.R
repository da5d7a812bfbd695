# Functions that were saved. docs/internals/architecture.md describes what they hold.

saved_format <- 6L

# `run_saved()` calls this. It gives the stub, which from then on runs without help.
link_saved <- function(f) {
  state <- .Call(C_state_of, f)
  if (!is.null(state) && state$rccjit_format > saved_format) {
    message <- sprintf(paste(
      "This function was saved by a later release of rccjit, in format %d; this release reads",
      "up to format %d. Upgrade rccjit, or call `jit()` on the function again."
    ), state$rccjit_format, saved_format)
    stop_rcc("rcc_format_error", message, format = state$rccjit_format)
  }
  if (!is.null(state) && engine$works) .Call(C_link, f, state$options)
}

# Up to format 5, a function has generated code around a state with its `original` and its options.
# Formats 1 and 2 have no callbacks, and only 4 and 5 have a device.
upgrade <- function(state) {
  options <- list(callbacks = list(), device = "cpu")
  given <- intersect(c("strict", "math", "parallel", "callbacks", "device"), names(state))
  options[given] <- mget(given, state)
  # These would notice the routine that the old code calls.
  called <- all.names(body(state$original))
  state$dispatches <- any(.Call(C_dispatches, called), called == ".Internal")
  state$upgraded <- do.call(jit, c(list(state$original), options))
}

is_old_format <- function(state) !is.null(state$original)

# The function of today that `g` is, or stands for, ready to run.
current_form <- function(g, call = sys.call(-1L)) {
  state <- .Call(C_state_of, g)
  if (is.null(state)) stop_argument("g", "a function that `jit()` returned", g, call)
  if (is_old_format(state)) g <- if (is.null(state$upgraded)) upgrade(state) else state$upgraded
  link_saved(g)
  g
}

# The functions and blocks that a report on `g` is about.
subjects_of <- function(g, call = sys.call(-1L)) {
  runners <- c("jit_sapply", "jit_compare", "with_jit", "jit_source")
  runner <- Find(function(name) identical(g, get(name)), runners)
  lapply(if (is.null(runner)) list(g) else latest[[runner]], current_form, call)
}

# Up to format 4, a compiled function had this class.
#' @export
print.rcc_function <- function(x, ...) {
  print(.Call(C_state_of, x)$original, ...)
  cat("<compiled by rccjit>\n")
  invisible(x)
}
