# What to write instead. The compiler words each reason where it meets it; its remedy is here.
#
#   it passes `rbind` the vector `row`, whose name it keeps; try: rbind(..., c(row))
#
# A remedy has a regular expression for the reasons that it serves, and advice in which `\\1` is
# what that captured. The first that matches is taken. For a reason that is about a whole loop,
# `culprit` tells the expression inside that is to blame. test-remedies.R has a program for each.

remedy <- function(reason, advice, culprit = NULL) {
  list(reason = reason, advice = advice, culprit = culprit)
}

is_call_to <- function(...) function(code, captured) is_call_of(code, c(...))

assigns_captured <- function(code, captured) {
  is_call_of(code, c("<-", "=", "<<-")) && identical(all.vars(code[[2L]])[1L], captured)
}

is_draw <- function(code, captured) {
  name <- if (is.call(code)) all.names(code[[1L]]) else ""
  any(name %in% c("sample", "sample.int")) ||
    any(startsWith(name, "r") & sub("^r", "q", name) %in% getNamespaceExports("stats"))
}

remedies <- list(
  # ---- One thread, or scalar
  remedy(
    "`([^`]+)` is carried from one iteration",
    paste(
      "if `\\1` only adds up, store its terms in a vector and sum() that, and",
      "if it is a temporary, do not read it after the loop"
    ),
    assigns_captured
  ),
  remedy(
    "the (?:type|size) of `([^`]+)` changes",
    "make `\\1` before the loop with its final type and length, as in numeric(n)", assigns_captured
  ),
  remedy(
    "different iterations may touch the same element of `([^`]+)`",
    "if no iteration needs another's result, read from a copy and write only `\\1[i]`",
    assigns_captured
  ),
  remedy(
    "it draws random numbers", "draw them all into a vector before the loop, and index that",
    is_draw
  ),
  remedy(
    "it can stop early", "compute every element, and find the first with which() afterwards",
    is_call_to("break", "return")
  ),
  remedy(
    "it assigns with `<<-`", "have the function return the value, and assign it in the loop",
    is_call_to("<<-")
  ),
  remedy(
    "the number of iterations is not known",
    "where many such loops are independent, put a `for` loop around this one"
  ),
  remedy(
    "it updates a vector in place, and an iteration may need R",
    "write the results to a new vector that the loop does not read"
  ),
  remedy("there is only one thread", "set_threads(), if the machine has more cores"),
  remedy("`parallel` is FALSE", "parallel = TRUE, or the remedy of a row inside the loop"),
  remedy("calls `([^`]+)`, which works on one number at a time", NULL, is_call_of),

  # ---- Values
  remedy(
    "reads `([^`]+)`, which has a class",
    "\\1 <- as.vector(\\1) before the loop, and put the attributes back after it"
  ),
  remedy(
    "uses the data frame|calls `[$[]+<-` in a way",
    "take the columns or items into variables before the loop, and put them back after it"
  ),
  remedy(
    "(?:that has|that have|values with) names(?!;)",
    "take single elements with `[[`, or call unname() before the loop"
  ),
  remedy("passes `([cr]bind)` the vector `([^`]+)`", "\\1(..., c(\\2)), or fill a matrix in place"),
  remedy("results may differ in length", "a `for` loop that stores each result in a list"),
  remedy("overflows an integer|too large to be an integer", "doubles, as in 31 rather than 31L"),
  remedy(
    "changes the structure of a variable|different structure on different paths",
    "keep the variable a vector or a matrix throughout, with as.vector() or drop = FALSE"
  ),
  remedy("drops a dimension", "drop = FALSE"),
  remedy("range that runs the other way", "seq_len(n) for 1:n, if it should be empty at 0"),
  remedy("assigns past the end of a vector", "make the vector at its full length before the loop"),
  remedy("subscript that is zero, negative", "keep the subscripts from 1 to the length"),
  remedy("NA in a logical subscript", "which() around the subscript"),
  remedy("recycles a vector that is empty or does not fit", "make the lengths agree"),
  remedy("outside the range in which it is silent", "test the argument, so that R need not warn"),

  # ---- Calls and arguments
  remedy(
    "evaluates (?:the|an) argument|has not been evaluated yet",
    "force() the argument before the loop"
  ),
  remedy("whose order of evaluation matters", "assign each argument to a variable first"),
  remedy("function whose name is in a variable|function by its name", "pass the function itself"),
  remedy("calls a function that has no name", "assign the function to a variable before the loop"),
  remedy(
    "passes `([^`]+)` (?:arguments|the (?:named )?argument)",
    "call \\1() on plain numbers, without its optional arguments"
  ),
  remedy(
    "calls `(?:cat|print|message|warning)`", "call it in fewer iterations, or after the loop"
  ),
  remedy(
    "which (?:only R can run|R itself runs)",
    "move the call out of the loop, or write it with loops and arithmetic"
  ),
  remedy("is entered too often for so little work", "jit() a function with the loop around it")
)

# The first expression inside `code` for which `is_wanted` holds, or NULL.
find_code <- function(code, is_wanted) {
  if (!is.call(code)) return(NULL)
  if (is_wanted(code)) return(code)
  for (part in Filter(is.call, as.list(code))) {
    found <- find_code(part, is_wanted)
    if (!is.null(found)) return(found)
  }
}

# One reason, with the line of its culprit inside `code`, and what to write instead.
with_remedy <- function(reason, code = NULL, line_of = NULL) {
  for (each in remedies) {
    found <- regmatches(reason, regexec(each$reason, reason, perl = TRUE))[[1L]]
    if (length(found) == 0L) next
    culprit <- if (!is.null(each$culprit)) find_code(code, function(at) each$culprit(at, found[2L]))
    line <- if (!is.null(culprit)) line_of(culprit)
    advice <- if (!is.null(each$advice)) sub(each$reason, each$advice, found[[1L]], perl = TRUE)
    return(paste0(reason, sprintf(" (line %d)", line), sprintf("; try: %s", advice)))
  }
  reason
}
