# Regions: the loops of a body that R itself runs.
#
# Each loop gets a test in front of it, which runs the compiled code and is FALSE if that has done
# the work. Otherwise R runs the loop as it was written, or the iterations that are left:
#
#   if (<region declines>) for (i in if (<it ran some>) <the rest> else 1:n) ...
#
# `syntax` makes calls of base R's functions, and `external` calls of the package's routines.
# `outer` has the variables of the functions that this one is written inside.
with_regions <- function(code, syntax, external, state, outer = character()) {
  if (is.null(state$callees)) state$callees <- new.env(parent = emptyenv())
  around <- list(
    state = state, syntax = syntax, external = external, home = environment(state$original),
    variables = c(outer, names(formals(state$original)), all.vars(code))
  )
  if ("function" %in% all.names(code)) around$private <- private_functions(code, around)
  count <- 0L
  # `is_statement` is false where the value may be wanted by something other than the caller.
  visit <- function(code, path, is_statement) {
    if (!is.call(code) || length(path) > 100L) return(code)
    keeps <- is_statement && is_call_of(code, c("{", "if", "for", "while", "repeat"))
    for (position in parts_to_visit(code, around)) {
      code[position] <- list(if (is_private_literal(code, position, around)) {
        as_compiled_literal(code[[position]], around)
      } else {
        visit(code[[position]], c(path, position), keeps)
      })
    }
    if (!is_region(code, is_statement)) return(with_offer(code, around))
    count <<- count + 1L
    as_region(code, external("C_region", state, count, path), syntax, external)
  }
  with_method_offer(visit(code, integer(), TRUE), around)
}

as_region <- function(statement, declines, syntax, external) {
  has_result <- external("C_has_result")
  if (is_call_of(statement, "for")) {
    statement[[3L]] <- syntax("if", has_result, external("C_result"), statement[[3L]])
  }
  if (is_loop(statement) && !"return" %in% all.names(statement)) {
    return(syntax("if", declines, statement))
  }
  returns <- syntax("if", has_result, syntax("return", external("C_result")))
  syntax("if", declines, statement, returns)
}

is_region <- function(code, is_statement) is_loop(code) || (is_statement && applies_function(code))

is_loop <- function(code) {
  parts <- c(`repeat` = 2L, `while` = 3L, `for` = 4L)
  is_call_of(code, names(parts)) && length(code) == parts[[as.character(code[[1L]])]]
}

applies_function <- function(code) {
  if (is_call_of(code, c("<-", "=", "return")) && length(code) > 1L) code <- code[[length(code)]]
  is_call_of(code, c("sapply", "vapply", "apply"))
}

# These evaluate their arguments in the caller's frame, and never show them.
transparent_functions <- c(
  "tryCatch", "try", "withCallingHandlers", "suppressWarnings", "suppressMessages", "system.time",
  "invisible"
)

# These never show their arguments' code either, and are skipped where they have been redefined.
collecting_functions <- c("list", "unlist", "do.call", names(applying_functions))

# The arguments that may hold statements. Any other call might quote what it is given.
parts_to_visit <- function(code, around) {
  positions <- which(vapply(as.list(code), is.call, NA))
  if (is_loop(code) || is_call_of(code, c("<-", "="))) {
    positions[positions == length(code)]
  } else if (is_call_of(code, c("if", "switch"))) {
    positions[positions > 2L]
  } else if (is_call_of(code, c("{", "return", transparent_functions))) {
    positions
  } else if (is_call_of_standard(code, collecting_functions, around)) {
    positions[positions > 1L]
  }
}
