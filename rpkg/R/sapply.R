#' Apply a function over a vector, compiled
#'
#' Gives what `sapply(X, FUN, ...)` gives. `FUN` is compiled with the loop around it, which runs on
#' threads or on a device if the calls are independent. `jit_explain(jit_sapply)` reports on the
#' latest call.
#'
#' @param X,FUN,simplify,USE.NAMES As in [sapply()]. `X` may come from [to_device()].
#' @param ... More arguments for `FUN`, which may come from [to_device()] too. They are evaluated
#'   first, whether or not `FUN` uses them.
#' @param .device Where the loop runs: see [devices()]. Several devices share `X`.
#' @param .math How results may be rounded: see [jit()].
#' @return As for [sapply()].
#' @examples
#' m <- matrix(runif(600), 200)
#' ranges <- jit_sapply(1:200, function(i, m) range(m[i, ]), m)
#' dim(ranges)
#' @export
jit_sapply <- function(X, FUN, ..., simplify = TRUE, USE.NAMES = TRUE, # nolint: object_name_linter.
                       .device = "cpu",
                       .math = if (all(.device == "cpu")) "exact" else "accurate") {
  check_supplied(missing(X), "X")
  check_supplied(missing(FUN), "FUN")
  fun <- match.fun(FUN)
  if (!identical(simplify, "array")) check_flag(simplify, "simplify")
  check_flag(USE.NAMES, "USE.NAMES")
  .device <- check_devices(.device, ".device")
  check_choice(.math, ".math", math_modes)
  key <- paste(c(simplify, USE.NAMES, .math, .device), collapse = " ")
  if (is.null(appliers[[key]])) {
    # The options are constants of the code, and R's defaults are left out of it.
    options <- list(simplify = simplify, USE.NAMES = USE.NAMES)
    call <- as.call(c(as.list(quote(sapply(X, FUN, ...))), Filter(Negate(isTRUE), options)))
    applier <- as.function(c(formals(function(X, FUN, ...) NULL), call), baseenv()) # nolint
    appliers[[key]] <- jit(applier, math = .math, device = .device, when = "now")
  }
  applier <- appliers[[key]]
  latest$jit_sapply <- list(applier)
  values <- values_of(X)
  list(...) # A kernel cannot stop to evaluate an argument.
  applier(X = values, FUN = fun, ...)
}

# One compiled function for each set of options. It keeps a version for each `FUN`.
appliers <- new.env(parent = emptyenv())

# A function that gives `results` one by one. When compiled code has made the calls of an apply
# function, R's own puts the results together with this.
replaying <- function(results) {
  force(results)
  done <- 0L
  function(...) results[[done <<- done + 1L]]
}
