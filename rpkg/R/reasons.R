# The words of the column `reason` of jit_explain().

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
  } else if (row$parts[[1L]]$kind == "remark") {
    wording_of(row$parts[[1L]])
  } else if (row$parts[[1L]]$id == "GainsNothing") {
    blame_for_loop(row, rows, lines)
  } else {
    phrases_for_r(row, body(f))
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

assigns_any <- function(code, names) {
  has_code(code, function(at) {
    is_call_of(at, c("<-", "=", "<<-", "for")) && any(all.vars(at[[2L]])[1L] %in% names)
  })
}

# Whether a call is written in a loop, and has variables of which no loop around it assigns any.
is_invariant <- function(row, body) {
  variables <- all.vars(row$code)
  is_around <- function(at) is_loop(at) && contains_code(at, row$code)
  length(variables) > 0L && has_code(body, is_around) &&
    !has_code(body, function(at) is_around(at) && assigns_any(at, variables))
}

# Why R did some work. There is no advice where that costs little.
phrases_for_r <- function(row, body) {
  is_repeated <- is_repeated(row, body)
  cause <- row$parts[[1L]]
  phrases <- vapply(row$parts, wording_of, "")
  if (row$exits > 1) phrases[[1L]] <- sprintf("%s (%.0f times)", phrases[[1L]], row$exits)
  if (row$learnt) {
    c(phrases, "from now on that is compiled too")
  } else if (row$mode == "interpreted" && !is_repeated) {
    c(phrases, "R runs the body, and each loop is compiled by itself")
  } else {
    applies <- switch(cause$occasion, `if repeated` = is_repeated,
                      `if invariant` = is_invariant(row, body), TRUE)
    c(phrases, if (applies) advice_of(cause))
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
    wording_of(loop$parts[[1L]])
  }
}

reason_table <- function() {
  cells <- .Call(C_reasons)
  data.frame(id = cells[1L, ], message = cells[2L, ], remedy = cells[3L, ])
}

is_loop <- function(code) is_call_of(code, c("for", "while", "repeat"))
