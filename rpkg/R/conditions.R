# Every error of the package is made here. All have the class `rcc_error`.
stop_rcc <- function(class, message, ..., call = NULL) {
  stop(errorCondition(message, ..., class = c(class, "rcc_error"), call = call))
}

stop_argument <- function(argument, wanted, value, call) {
  stop_rcc(
    "rcc_argument_error",
    sprintf("`%s` must be %s, not %s.", argument, wanted, describe(value)),
    argument = argument, call = call
  )
}

# The compiler calls these: for `strict = TRUE`, and for code that a package's C leaves to R.
stop_unsupported <- function(...) stop(unsupported(c("rcc_unsupported", "rcc_error", "error"), ...))
signal_gap <- function(...) signalCondition(unsupported("rcc_gap", ...))

unsupported <- function(class, f, srcref, code, location, reason) {
  attr(f, "srcref") <- srcref
  line <- line_of(location, source_of(f))
  code <- abbreviate_code(code)
  reason <- paste("it", reason)
  message <- sprintf("Cannot compile `%s` on line %d: %s.", code, line, reason)
  structure(list(message = message, line = line, code = code, reason = reason, call = NULL),
            class = c(class, "condition"))
}

describe <- function(value) {
  if (is.primitive(value)) {
    "a primitive function"
  } else if (is.null(value) || (is.atomic(value) && length(value) == 1L && !is.object(value))) {
    abbreviate_code(value)
  } else {
    sprintf("<%s> of length %d", class(value)[[1L]], length(value))
  }
}

is_string <- function(value) is.character(value) && length(value) == 1L && !is.na(value)

check_flag <- function(value, argument, call = sys.call(-1L)) {
  if (!isTRUE(value) && !isFALSE(value)) stop_argument(argument, "TRUE or FALSE", value, call)
}

check_choice <- function(value, argument, choices, call = sys.call(-1L)) {
  if (!is.character(value) || length(value) != 1L || !value %in% choices) {
    wanted <- paste0(if (length(choices) > 1L) "one of ", toString(dQuote(choices, FALSE)))
    stop_argument(argument, wanted, value, call)
  }
}

check_supplied <- function(is_missing, argument, call = sys.call(-1L)) {
  if (is_missing) {
    message <- sprintf("`%s` is missing, with no default.", argument)
    stop_rcc("rcc_argument_error", message, argument = argument, call = call)
  }
}

# The arguments of a call of withCallingHandlers() that keeps Rmath quiet: see bridge/r/Shield.h.
warning_trap <- function() {
  muffle <- function(condition) if (.Call(C_note_warning)) invokeRestart("muffleWarning")
  arguments <- with_body(withCallingHandlers, quote(environment()))
  arguments(NULL, warning = muffle)
}

# The error of a time limit has the call of the routine that entered native code.
with_call <- function(error, call) {
  if (is.primitive(conditionCall(error)[[1L]])) error$call <- call
  error
}

# Whether R loads `.Random.seed` without a word.
accepts_seed <- function() tryCatch(is.character(RNGkind()), condition = function(condition) FALSE)
