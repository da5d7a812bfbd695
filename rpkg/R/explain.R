#' Show what was compiled, vectorised and threaded
#'
#' Reports on the latest call of `g`: what really ran, and what stood in the way of more.
#'
#' @param g A function that [jit()] returned.
#' @return A data frame, which prints as annotated source. It has a row for each loop and vector
#'   expression that ran, and for each expression that R had to take over; it has none before the
#'   first call. Its columns are:
#'   * `line`: in the source file, or in `deparse(f)` if `f` has no source reference. Code in
#'     another function is given the line of the call that leads to it.
#'   * `code`: the start of the expression.
#'   * `mode`: `"compiled"`; `"generic"` where compiled code had R's own functions do the work;
#'     `"callback"` where it had R evaluate a call that it does not know; or `"interpreted"`.
#'   * `simd`, `threads`: whether it ran on SIMD lanes, and on several threads.
#'   * `device`: `"cpu"`.
#'   * `reason`: why not, or `""`.
#' @examples
#' g <- jit(function(x) sum(exp(-x^2)))
#' g(seq(-3, 3, length.out = 1e5))
#' jit_explain(g)
#' @export
jit_explain <- function(g) {
  check_supplied(missing(g), "g")
  state <- state_of(g)
  rows <- rows_of(state)
  source <- source_of(state$original)
  column <- function(name, prototype) vapply(rows, `[[`, prototype, name)
  table <- data.frame(
    line = lines_of(rows, source),
    code = vapply(rows, function(row) abbreviate_code(row$code), ""),
    mode = column("mode", ""),
    simd = column("simd", NA),
    threads = column("threads", NA),
    device = rep("cpu", length(rows)),
    reason = column("reason", "")
  )
  table <- table[order(table$line), ]
  rownames(table) <- NULL
  structure(table, source = source, class = c("rcc_explanation", "data.frame"))
}

# What ran in the latest call of a function, and of the callees that were compiled on its behalf.
rows_of <- function(state, seen = list2env(list(states = list(state)))) {
  rows <- .Call(C_explain, state)
  for (site in state$sites) {
    callee <- site$state
    if (is.null(callee) || .Call(C_latest_call, callee) < .Call(C_latest_call, state) ||
          any(vapply(seen$states, identical, NA, callee))) next
    seen$states <- c(seen$states, callee)
    for (row in Filter(function(row) !is_call_of(row$code, "{"), rows_of(callee, seen))) {
      if (!is_call_of(site$code, "function") || row$occurrence == 0L) {
        row[c("place", "occurrence")] <- list(site$code, 1L)
      }
      rows <- c(rows, list(row))
    }
  }
  rows
}

#' @export
print.rcc_explanation <- function(x, ...) {
  source <- attr(x, "source")
  needed <- c("line", "code", "mode", "simd", "threads", "reason")
  if (is.null(source) || !all(needed %in% names(x))) return(NextMethod())
  numbers <- source$first + seq_along(source$text) - 1L
  margin <- format(numbers)
  blank <- strrep(" ", nchar(margin[[1L]]))
  how <- paste0(x$mode, ifelse(x$simd, ", SIMD", ""), ifelse(x$threads, ", threads", ""))
  notes <- paste0("[", how, "] ", x$code, ifelse(nzchar(x$reason), paste0("  # ", x$reason), ""))
  for (k in seq_along(numbers)) {
    writeLines(paste(margin[[k]], "|", source$text[[k]]))
    writeLines(sprintf("%s > %s", blank, notes[x$line == numbers[[k]]]))
  }
  if (nrow(x) == 0L) writeLines("Nothing to report: call the function first.")
  invisible(x)
}

#' Show the generated code
#'
#' @inheritParams jit_explain
#' @param what `"c"` for the C dialect, which the `rcc` command accepts; `"llvm"` for the IR after
#'   optimisation; or `"asm"` for this CPU's assembly.
#' @return The code that ran most of the loops in the latest call of `g`, as one string that prints
#'   as text. An error of class `rcc_not_compiled` if no compiled code ran.
#' @examples
#' g <- jit(function(x, k) x * k)
#' g(runif(100), 2.5)[1:3]
#' jit_inspect(g)
#' @export
jit_inspect <- function(g, what = "c") {
  check_supplied(missing(g), "g")
  state <- state_of(g)
  check_choice(what, "what", c("c", "llvm", "asm"))
  code <- .Call(C_inspect, state, what)
  if (is.null(code)) {
    message <- "`g` has not been called, or its latest call was interpreted; see `jit_explain()`."
    stop_rcc("rcc_not_compiled", message, call = sys.call())
  }
  structure(code, class = c("rcc_code", "character"))
}

#' @export
print.rcc_code <- function(x, ...) {
  cat(x, sep = "")
  invisible(x)
}
