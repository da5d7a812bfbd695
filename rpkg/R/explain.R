#' Show where the time went, and what was compiled
#'
#' Reports on the latest call of `g`: the lines that took its time, how they were run, and what
#' would make them faster, if anything. It does not run `g` again.
#'
#' The times come from samples, about 2,000 a second at first, so they are rough for a call of a few
#' milliseconds. A compiled loop gets the time of its own arithmetic; the loops inside it and its
#' calls of R get their own. A quick loop that R ran is not split into its lines either.
#'
#' @param g A function that [jit()] returned, or that [jit_all()] or [jit_source()] has put in
#'   place. Or one of [with_jit()], [jit_source()], [jit_compare()] and [jit_sapply()] itself, for
#'   what it last ran. `jit_explain()` also takes a module that was loaded for a device, and then
#'   has a row for each kernel that ran.
#' @return A data frame. It prints as the lines that took most time, and then the source, with notes
#'   on the rows that matter. It has a row for each loop and vector expression that ran, for each
#'   expression that R had to take over, and for each statement on which R spent long; it has none
#'   before the first call. Its columns are:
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
#'   * `share`: its part of the call's time, without that of the rows inside it, or of compiling.
#'     It is 0 if no sample fell there.
#'
#'   The attribute `profile` is a data frame of all lines that took time, the slowest first: the
#'   `share`; the function `fun`, or `""` for `g`; the `line` there, if known; the `code`; and the
#'   shares of `compiled` code, of R's own `routines`, and of the `interpreter`.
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
  subjects <- subjects_of(g)
  reports <- list()
  first <- 1L
  for (f in subjects) {
    report <- report_on(f, source_of(f, first))
    first <- first + length(report$text)
    reports <- c(reports, list(report))
  }
  part <- function(name) lapply(reports, `[[`, name)
  seconds <- vapply(c(running = "running", compiling = "compiling"),
                    function(name) sum(unlist(part(name))), 0)
  total <- max(seconds[["running"]], .Machine$double.xmin)
  table <- do.call(rbind, c(list(table_of(list())), part("table")))
  table$share <- table$share / total
  table <- table[order(table$line), ]
  rownames(table) <- NULL
  has_device <- length(subjects) > 0L && uses_device(subjects[[1L]])
  structure(
    table[names(table) != "matters"], class = c("rcc_explanation", "data.frame"),
    source = unlist(part("text")), seconds = seconds,
    profile = profile_of(do.call(rbind, c(list(times_of(list())), part("times"))), total),
    quiet = key_of(table[table$matters < least_share * total, ]),
    transfers = if (has_device) {
      as_transfers(Reduce(`+`, lapply(subjects, function(f) .Call(C_transfers, f))))
    }
  )
}

uses_device <- function(f) any(.Call(C_state_of, f)$options$device != "cpu")

# Its `text` is named by the numbers of the lines. Its `table` has seconds in place of shares.
report_on <- function(f, source) {
  report <- .Call(C_explain, f)
  if (is.null(report)) report <- list(rows = list(turned_off_row(f)))
  rows <- report$rows
  lines <- vapply(rows, function(row) line_of(row$location, source), 0L)
  why_no_device <- if (uses_device(f) && .Call(C_state_of, f)$options$math == "exact") {
    "on the CPU: a device does not run `math = \"exact\"`"
  }
  reasons <- vapply(rows, function(row) {
    paste(c(why_no_device, phrases_of(row, rows, lines, source, f)), collapse = "; ")
  }, "")
  list(table = table_of(rows, lines, reasons), times = times_of(report$statements, source),
       text = stats::setNames(source$text, source$first + seq_along(source$text) - 1L),
       running = report$running, compiling = report$compiling)
}

table_of <- function(rows, lines = integer(), reasons = character()) {
  column <- function(name, prototype) vapply(rows, `[[`, prototype, name)
  data.frame(
    line = lines,
    code = vapply(rows, function(row) abbreviate_code(row$code), ""),
    mode = column("mode", ""),
    simd = column("simd", NA),
    threads = column("threads", NA),
    device = column("device", ""),
    reason = reasons,
    share = column("seconds", 0),
    matters = vapply(rows, seconds_at_stake, 0, rows)
  )
}

# A loop that R ran explains the time of all that is in it; and what made compiled code stop again
# and again explains that of the loop around it.
seconds_at_stake <- function(row, rows) {
  is_inside <- function(inner, loop) is_loop(loop$code) && contains_code(loop$code, inner$code)
  with_inner <- function(loop) {
    sum(vapply(rows, function(inner) if (is_inside(inner, loop)) inner$seconds else 0, 0))
  }
  if (row$mode == "interpreted" && is_loop(row$code)) return(with_inner(row))
  if (row$exits <= 1) return(row$seconds)
  around <- Filter(function(loop) loop$mode == "interpreted" && is_inside(row, loop), rows)
  max(row$seconds, vapply(around, with_inner, 0))
}

key_of <- function(table) paste(table$line, table$mode, table$code)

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

turned_off_row <- function(f) {
  list(code = body(f), location = list(occurrence = 0L), mode = "interpreted", simd = FALSE,
       threads = FALSE, parts = list(turned_off), exits = 0, learnt = FALSE, device = "cpu",
       seconds = 0)
}

turned_off <- list(
  kind = "remark", message = "compilation is turned off by `options(rccjit.enabled = FALSE)`"
)
