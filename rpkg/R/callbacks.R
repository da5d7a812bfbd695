#' Leave an expression to R
#'
#' Evaluates `expr`, and checks its value against a prototype. In a function given to [jit()], it
#' marks `expr` as a callback: R evaluates it in the function's frame, the code around it stays
#' compiled, and `strict = TRUE` accepts it. It does the same in code that is not compiled.
#'
#' A value is like a prototype if it has the same type and class, and the same length and
#' dimensions. A prototype of length zero, such as `double()`, stands for any length, and `NULL` for
#' any value. Nothing is converted: an integer is not like `double(1)`.
#'
#' @param expr Any R code.
#' @param returns A prototype of the value, such as `double(1)` or `character()`.
#' @return The value of `expr`. If it is not like `returns`, an error of class `rcc_type_error` is
#'   signalled instead.
#' @seealso The `callbacks` argument of [jit()], which does this for every call of a function.
#' @examples
#' areas <- jit(function(limits) {
#'   total <- 0
#'   for (upper in limits) total <- total + call_r(integrate(dnorm, 0, upper)$value, double(1))
#'   total
#' }, strict = TRUE)
#' areas(c(1, 2, 3))
#' @export
call_r <- function(expr, returns) {
  check_supplied(missing(expr), "expr")
  check_supplied(missing(returns), "returns")
  .External2(C_check_value, substitute(expr), returns)
}

check_callbacks <- function(callbacks, call = sys.call(-1L)) {
  if (identical(callbacks, list())) return()
  names <- names(callbacks)
  is_named <- length(setdiff(names, c("", NA))) == length(callbacks)
  if (!is.list(callbacks) || is.object(callbacks) || !is_named) {
    wanted <- "a list with one name for each function, as in `list(h = double(1))`"
    stop_argument("callbacks", wanted, callbacks, call)
  }
  for (name in names[vapply(callbacks, is.function, NA)]) {
    wanted <- "a prototype of the function's value, such as `double(1)`"
    stop_argument(paste0("callbacks$", name), wanted, callbacks[[name]], call)
  }
}

# The compiler calls this for a value that is not like its prototype.
stop_mismatch <- function(value, prototype, code) {
  like <- function(x, size) {
    has_shape <- !is.null(dim(x)) && length(x) > 0L
    if (has_shape) size <- paste("dimensions", paste(dim(x), collapse = " x "))
    sprintf("<%s> of %s", if (is.object(x)) class(x)[[1L]] else typeof(x), size)
  }
  wanted <- if (length(prototype) == 0L) "any length" else paste("length", length(prototype))
  stop_rcc(
    "rcc_type_error",
    sprintf(
      "`%s` must give %s, not %s.",
      abbreviate_code(code), like(prototype, wanted), like(value, paste("length", length(value)))
    ),
    value = value, prototype = prototype, call = if (is.call(code)) code
  )
}

# The compiler calls this for the text that C gives to rcc_call_r().
parse_callback <- function(text) {
  tryCatch(str2lang(text), error = function(e) {
    message <- sprintf(
      "`rcc_call_r()` needs one R expression, not %s:\n%s",
      encodeString(text, quote = "\""), conditionMessage(e)
    )
    stop_rcc("rcc_compile_error", message)
  })
}
