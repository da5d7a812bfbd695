# How the result of jit_explain() prints.

#' @export
print.rcc_explanation <- function(x, ...) {
  source <- attr(x, "source")
  needed <- c("line", "code", "mode", "simd", "threads", "device", "reason")
  if (is.null(attr(x, "profile")) || !all(needed %in% names(x))) return(NextMethod())
  profile <- attr(x, "profile")
  is_timed <- attr(x, "seconds")[["running"]] >= least_seconds && nrow(profile) > 0L
  noted <- if (is_timed) x[!key_of(x) %in% attr(x, "quiet"), ] else x
  if (is_timed) writeLines(c(summary_of(profile, attr(x, "seconds")), ""))
  writeLines(annotated(source, noted))
  if (nrow(x) == 0L && !is_timed) writeLines("Nothing to report: call the function first.")
  if (is_timed && !any(grepl("try: ", noted$reason, fixed = TRUE))) {
    writeLines(c("", "There is nothing to change for the compiler's sake."))
  }
  if (nrow(x) > 0L) writeLines(copies_in(attr(x, "transfers")))
  invisible(x)
}

copies_in <- function(moved) {
  sprintf("Copies to the %s: %.0f, of %.0f bytes in all", c("device", "host"),
          moved["copies", ], moved["bytes", ])
}

# Of a long source, only the lines near a note are shown.
annotated <- function(source, rows) {
  most_lines <- 40L
  source <- source[!duplicated(names(source))]
  numbers <- as.integer(names(source))
  margin <- format(numbers)
  blank <- strrep(" ", max(nchar(margin), 0L))
  notes <- notes_on(rows, max(getOption("width") - nchar(blank) - 3L, 40L))
  is_shown <- length(source) <= most_lines | numbers %in% outer(rows$line, -1:2, `+`)
  as.character(unlist(lapply(seq_along(source), function(k) {
    if (is_shown[[k]]) {
      c(paste(margin[[k]], "|", source[[k]]),
        sprintf("%s > %s", blank, unlist(notes[rows$line == numbers[[k]]])))
    } else if (k > 1L && is_shown[[k - 1L]]) {
      paste(blank, ":")
    }
  })))
}

notes_on <- function(rows, width) {
  how <- paste0(rows$mode, ifelse(rows$simd, ", SIMD", ""), ifelse(rows$threads, ", threads", ""))
  how <- ifelse(rows$device == "cpu", how, paste0(rows$mode, ", on ", rows$device))
  Map(function(how, code, reason) {
    parts <- strsplit(reason, "; (?=(one thread|scalar|try): )", perl = TRUE)[[1L]]
    c(paste0("[", how, "] ", code), strwrap(parts, width, indent = 2L, exdent = 4L))
  }, how, rows$code, rows$reason)
}
