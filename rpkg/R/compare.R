#' Check a compiled function against R, on your own data
#'
#' Calls `f` and `jit(f)` on the same arguments and from the same random seed, and prints whether
#' they did the same, and how long they took. It compares the values to the last bit, and the
#' errors, warnings, messages, printed output and the random numbers that follow. None of these is
#' shown, and the random state is afterwards as it was before.
#'
#' `f` is called several times: at least once by R and twice compiled, and for up to about a second
#' more. So whatever else it does, such as writing a file, happens more than once.
#'
#' `jit_explain(jit_compare)` reports on the last compiled call.
#'
#' @param f A function. To try options, pass what [jit()] returns with them.
#' @param ... Its arguments. They are evaluated once, before any timing.
#' @return Invisibly, a data frame with one row:
#'   * `identical`: `TRUE` or `FALSE`; or `NA` if `f` differs from itself from one call to the next.
#'   * `difference`: the first difference, or `""`.
#'   * \code{r}, `first`, `warm`: the seconds of R's fastest call, of the first compiled call with
#'     all its compiling, and of the fastest after that.
#'   * `speedup`: R's time over the warm call's.
#' @examples
#' walk <- function(n) {
#'   position <- 0
#'   for (i in seq_len(n)) position <- position + rnorm(1)
#'   position
#' }
#' jit_compare(walk, 1e4)
#' @export
jit_compare <- function(f, ...) {
  check_supplied(missing(f), "f")
  if (typeof(f) != "closure") stop_argument("f", "a function written in R", f, sys.call())
  compiled <- if (is_jitted(f)) f else jit(f)
  plain <- if (is_jitted(f)) with_body(f, body(without_old_format(f))) else f
  latest$jit_compare <- list(compiled)
  list(...)
  before <- globalenv()$.Random.seed
  on.exit(set_random_state(before))
  if (is.null(before)) set.seed(NULL)
  seed <- globalenv()$.Random.seed
  run <- function(f) observe(seed, f(...))

  expected <- run(plain)
  in_r <- repeat_calls(function() run(plain), expected, 0.2 - 2 * expected$seconds)
  first <- repeat_calls(function() run(compiled), expected, 0, at_least = 1L)
  warm <- repeat_calls(function() run(compiled), expected, 1, at_least = 1L)
  difference <- c(first$difference, warm$difference)
  own <- if (!is.null(difference)) c(in_r$difference, difference_of_calls(expected, run(plain)))
  r <- min(expected$seconds, in_r$seconds)
  figures <- data.frame(
    identical = if (is.null(own)) is.null(difference) else NA,
    difference = c(own, difference, "")[[1L]],
    r = r, first = first$seconds, warm = warm$seconds, speedup = r / warm$seconds
  )
  writeLines(strwrap(verdict_of(figures, expected$seen$error), exdent = 2L))
  invisible(figures)
}

set_random_state <- function(seed) {
  if (is.null(seed)) {
    rm(list = intersect(".Random.seed", names(globalenv())), envir = globalenv())
  } else {
    assign(".Random.seed", seed, envir = globalenv()) # nolint: object_name_linter.
  }
}

# All that can be `seen` of evaluating `code`, and its `seconds`.
observe <- function(seed, code) {
  seen <- list(error = NULL, value = NULL, visibility = NULL, conditions = list())
  note <- function(condition) {
    seen$conditions[[length(seen$conditions) + 1L]] <<- describe_condition(condition)
    tryInvokeRestart(if (inherits(condition, "warning")) "muffleWarning" else "muffleMessage")
  }
  file <- tempfile()
  on.exit(unlink(file))
  set_random_state(seed)
  utils::capture.output(file = file, {
    start <- Sys.time()
    tryCatch(
      seen[c("value", "visibility")] <- withCallingHandlers(withVisible(code), warning = note,
                                                            message = note),
      error = function(error) seen$error <<- describe_condition(error)
    )
    seconds <- as.double(Sys.time()) - as.double(start)
  })
  seen$output <- readLines(file, warn = FALSE)
  seen$`random state` <- globalenv()$.Random.seed
  list(seen = seen, seconds = max(seconds, 1e-6))
}

describe_condition <- function(condition) {
  list(message = conditionMessage(condition), class = class(condition),
       call = deparse(conditionCall(condition)))
}

# The least `seconds` of as many calls as fit into the `budget`, and their first `difference`.
repeat_calls <- function(call, expected, budget, at_least = 0L) {
  most <- 100L
  deadline <- Sys.time() + budget
  result <- list(seconds = Inf)
  for (count in seq_len(most)) {
    if (count > at_least && Sys.time() >= deadline) break
    actual <- call()
    result$seconds <- min(result$seconds, actual$seconds)
    if (is.null(result$difference)) result$difference <- difference_of_calls(expected, actual)
  }
  result
}

difference_of_calls <- function(expected, actual) {
  for (part in names(expected$seen)) {
    found <- first_difference(expected$seen[[part]], actual$seen[[part]], part)
    if (!is.null(found)) return(found)
  }
}

verdict_of <- function(figures, error) {
  sameness <- if (is.na(figures$identical)) {
    paste0("Cannot tell: R itself does not do the same twice. ", figures$difference, ".")
  } else if (!figures$identical) {
    paste0("NOT identical to R. ", figures$difference, ".")
  } else if (!is.null(error)) {
    paste("Identical to R, but both stop with an error:", error$message)
  } else {
    "Identical to R."
  }
  gain <- if (figures$speedup >= 1.1) {
    paste(format(signif(figures$speedup, 2L), scientific = FALSE), "times as fast")
  } else {
    "No faster"
  }
  c(sameness, sprintf("%s: R %s, first call %s, warm call %s.", gain,
                      duration(figures$r), duration(figures$first), duration(figures$warm)))
}
