#' Show what was compiled, vectorised and threaded
#'
#' Reports on the latest call of `g`: what really ran, and what stood in the way of more.
#'
#' @param g A function that [jit()] returned, or [jit_sapply()] itself. `jit_explain()` also takes
#'   a module that was loaded for a device, and then has a row for each kernel that ran.
#' @return A data frame, which prints as annotated source. It has a row for each loop and vector
#'   expression that ran, and for each expression that R had to take over; it has none before the
#'   first call. Its columns are:
#'   * `line`: in the source file, or in `deparse(f)` if `f` has no source reference. Code in
#'     another function is given the line of the call that leads to it.
#'   * `code`: the start of the expression.
#'   * `mode`: `"compiled"`; `"generic"` where compiled code had R's own functions do the work;
#'     `"callback"` where it had R evaluate a call that it does not know; or `"interpreted"`.
#'   * `simd`, `threads`: whether it ran on SIMD lanes, and on several threads.
#'   * `device`: `"cpu"`, or the ids of the devices that ran it.
#'   * `reason`: why not, or `""`. For a compiled row, `one thread:` and `scalar:` start the two
#'     reasons. The line to blame follows in brackets, and `try:` says what to write instead.
#'     `on the CPU:` starts the reason why a kernel was not left to the device.
#'
#'   With a device, the attribute `transfers` counts the `copies` and the `bytes` that went
#'   `to_device` and `to_host`.
#' @examples
#' g <- jit(function(x) sum(exp(-x^2)), when = "now")
#' g(seq(-3, 3, length.out = 1e5))
#' jit_explain(g)
#' @export
jit_explain <- function(g) {
  check_supplied(missing(g), "g")
  if (inherits(g, "rcc_module")) return(explain_module(g))
  g <- current_form(g)
  options <- .Call(C_state_of, g)$options
  rows <- .Call(C_explain, g)
  if (is.null(rows)) rows <- list(turned_off_row(g))
  source <- source_of(g)
  column <- function(name, prototype) vapply(rows, `[[`, prototype, name)
  lines <- vapply(rows, function(row) line_of(row$location, source), 0L)
  has_device <- any(options$device != "cpu")
  why_no_device <- if (has_device && options$math == "exact") {
    "on the CPU: a device does not run `math = \"exact\"`"
  }
  table <- data.frame(
    line = lines,
    code = vapply(rows, function(row) abbreviate_code(row$code), ""),
    mode = column("mode", ""),
    simd = column("simd", NA),
    threads = column("threads", NA),
    device = column("device", ""),
    reason = vapply(rows, function(row) {
      paste(c(why_no_device, phrases_of(row, rows, lines, source, g)), collapse = "; ")
    }, "")
  )
  table <- table[order(table$line), ]
  rownames(table) <- NULL
  structure(table, source = source[c("text", "first")], class = c("rcc_explanation", "data.frame"),
            transfers = if (has_device) as_transfers(.Call(C_transfers, g)))
}

explain_module <- function(module, call = sys.call(-1L)) {
  launches <- .Call(C_module_explain, .subset2(module, ".home")$.handle)
  if (is.null(launches)) {
    stop_argument("g", "a function that `jit()` returned, or a module on a device", module, call)
  }
  structure(list2DF(launches[1:3]), transfers = as_transfers(launches$transfers))
}

as_transfers <- function(counts) {
  matrix(counts, 2L, dimnames = list(c("copies", "bytes"), c("to_device", "to_host")))
}

# Whether `is_wanted` holds for some call inside `code`.
has_code <- function(code, is_wanted) {
  if (!is.call(code)) return(FALSE)
  if (is_wanted(code)) return(TRUE)
  for (part in Filter(is.call, as.list(code))) {
    if (has_code(part, is_wanted)) return(TRUE)
  }
  FALSE
}

contains_code <- function(code, part) {
  has_code(code, function(at) any(vapply(c(at, as.list(at)), identical, NA, part)))
}

# How each kind of part of a reason starts.
openings <- c(`one thread` = "one thread: ", scalar = "scalar: ", `on the CPU` = "on the CPU: ",
              `needs R` = "it ", remark = "")

wording_of <- function(part) paste0(openings[[part$kind]], part$message)

advice_of <- function(part) if (nzchar(part$remedy)) paste("try:", part$remedy)

# The compiler's reason, with what only the source and the other rows can tell.
phrases_of <- function(row, rows, lines, source, f) {
  if (is_too_large(f) || identical(row$parts, list(turned_off))) {
    vapply(row$parts, wording_of, "")
  } else if (row$mode == "compiled") {
    unlist(lapply(row$parts, phrases_for_speed, source))
  } else if (row$parts[[1L]]$id == "GainsNothing") {
    blame_for_loop(row, rows, lines)
  } else {
    phrases_for_r(row, is_repeated(row, body(f)))
  }
}

# Why compiled code was on one thread, or scalar.
phrases_for_speed <- function(part, source) {
  line <- line_of(part$blamed, source, otherwise = NULL)
  c(paste0(wording_of(part), sprintf(" (line %d)", line)), advice_of(part))
}

is_repeated <- function(row, body) {
  repeats <- function(at) is_loop(at) || is_call_of(at, c("function", "replicate"))
  row$exits > 1 || is_loop(row$code) ||
    has_code(body, function(at) repeats(at) && contains_code(at, row$location$place))
}

# Why R did some work. There is no advice where that costs little.
phrases_for_r <- function(row, is_repeated) {
  cause <- row$parts[[1L]]
  phrases <- vapply(row$parts, wording_of, "")
  if (row$exits > 1) phrases[[1L]] <- sprintf("%s (%.0f times)", phrases[[1L]], row$exits)
  if (row$learnt) {
    c(phrases, "from now on that is compiled too")
  } else if (row$mode == "interpreted" && !is_repeated) {
    c(phrases, "R runs the body, and each loop is compiled by itself")
  } else {
    c(phrases, if (is_repeated || !cause$if_repeated) advice_of(cause))
  }
}

# A loop that gained nothing is explained by what R had to do inside it.
blame_for_loop <- function(loop, rows, lines) {
  is_cause <- vapply(rows, function(row) {
    row$mode != "compiled" && !is_loop(row$code) && !identical(row, loop) &&
      contains_code(loop$code, row$location$place)
  }, NA)
  if (any(is_cause)) {
    paste("it keeps needing R, on", toString(paste("line", sort(unique(lines[is_cause])))))
  } else {
    reasons <- reason_table()
    part <- c(kind = "needs R", reasons[reasons$id == "EnteredTooOften", ])
    c(wording_of(part), advice_of(part))
  }
}

reason_table <- function() {
  cells <- .Call(C_reasons)
  data.frame(id = cells[1L, ], message = cells[2L, ], remedy = cells[3L, ])
}

turned_off_row <- function(f) {
  list(code = body(f), location = list(occurrence = 0L), mode = "interpreted", simd = FALSE,
       threads = FALSE, parts = list(turned_off), exits = 0, learnt = FALSE, device = "cpu")
}

turned_off <- list(
  kind = "remark", message = "compilation is turned off by `options(rccjit.enabled = FALSE)`"
)

#' @export
print.rcc_explanation <- function(x, ...) {
  source <- attr(x, "source")
  needed <- c("line", "code", "mode", "simd", "threads", "device", "reason")
  if (is.null(source) || !all(needed %in% names(x))) return(NextMethod())
  numbers <- source$first + seq_along(source$text) - 1L
  margin <- format(numbers)
  blank <- strrep(" ", nchar(margin[[1L]]))
  how <- paste0(x$mode, ifelse(x$simd, ", SIMD", ""), ifelse(x$threads, ", threads", ""))
  how <- ifelse(x$device == "cpu", how, paste0(x$mode, ", on ", x$device))
  notes <- Map(function(how, code, reason) {
    parts <- strsplit(reason, "; (?=(one thread|scalar|try): )", perl = TRUE)[[1L]]
    width <- max(getOption("width") - nchar(blank) - 3L, 40L)
    c(paste0("[", how, "] ", code), strwrap(parts, width, indent = 2L, exdent = 4L))
  }, how, x$code, x$reason)
  for (k in seq_along(numbers)) {
    writeLines(paste(margin[[k]], "|", source$text[[k]]))
    writeLines(sprintf("%s > %s", blank, unlist(notes[x$line == numbers[[k]]])))
  }
  if (nrow(x) == 0L) writeLines("Nothing to report: call the function first.")
  moved <- attr(x, "transfers")
  if (!is.null(moved) && nrow(x) > 0L) {
    writeLines(sprintf("Copies to the %s: %.0f, of %.0f bytes in all", c("device", "host"),
                       moved["copies", ], moved["bytes", ]))
  }
  invisible(x)
}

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
  g <- current_form(g)
  check_choice(what, "what", c("c", "ir", "llvm", "asm", "opencl", "ptx"))
  code <- .Call(C_inspect, g, what)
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

is_loop <- function(code) is_call_of(code, c("for", "while", "repeat"))
