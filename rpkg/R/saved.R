# Functions that were saved by another release. docs/architecture.md describes what they hold.

saved_format <- 5L

check_format <- function(state) {
  if (state$format > saved_format) {
    message <- sprintf(paste(
      "This function was saved by a later release of rccjit, in format %d; this release reads",
      "up to format %d. Upgrade rccjit, or call `jit()` on the original function."
    ), state$format, saved_format)
    stop_rcc("rcc_format_error", message, format = state$format)
  }
}

# Up to format 4, a compiled function had this class.
#' @export
print.rcc_function <- function(x, ...) {
  print(state_of(x)$original, ...)
  cat("<compiled by rccjit>\n")
  invisible(x)
}
