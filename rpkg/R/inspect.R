#' Show the generated code
#'
#' @inheritParams jit_explain
#' @param what `"c"` for the C dialect, which the `rcc` command accepts; `"ir"` for the front
#'   end's IR, from which that is printed; `"llvm"` for LLVM's IR after optimisation; `"asm"` for
#'   this CPU's assembly; `"opencl"` for its kernels as OpenCL C; or `"ptx"` for those as assembly
#'   for NVIDIA's GPUs. The last two need no device.
#' @return The code that ran most of the loops in the latest call of `g`, as one string that prints
#'   as text. An error of class `rcc_not_compiled` if no compiled code ran.
#' @examples
#' g <- jit(function(x, k) x * k, when = "now")
#' g(runif(100), 2.5)[1:3]
#' jit_inspect(g)
#' @export
jit_inspect <- function(g, what = "c") {
  check_supplied(missing(g), "g")
  subjects <- subjects_of(g)
  check_choice(what, "what", c("c", "ir", "llvm", "asm", "opencl", "ptx"))
  seconds <- vapply(subjects, function(f) c(.Call(C_explain, f)$running, 0)[[1L]], 0)
  code <- NULL
  for (f in subjects[order(-seconds)]) if (is.null(code)) code <- .Call(C_inspect, f, what)
  if (is.null(code)) {
    message <- paste(
      "`g` has not been called, or R ran all of its latest call; see `jit_explain()`.",
      "To compile code that is not hot, use `jit(f, when = \"now\")`."
    )
    stop_rcc("rcc_not_compiled", message, call = sys.call())
  }
  structure(code, class = c("rcc_code", "character"))
}

#' @export
print.rcc_code <- function(x, ...) {
  cat(x, sep = "")
  invisible(x)
}
