# The loops of other functions, where R itself runs the body that calls or defines them. A function
# of a package often only checks its arguments or dispatches, with the loops two calls further on.
#
# Each such function is compiled as jit() would compile it. A function literal gets that body at
# once. A call gets an offer in front of it, and is left as it was written.
#
# Both have a *site*: an environment with the `code`. A literal's has its `state` too. What an offer
# has met at run time is transient, so that a callee's data is never saved with its caller.
# `around` describes the body in hand; see with_regions().

# These show no argument's code, and do nothing with the named one but call it.
applying_functions <- c(
  lapply = "FUN", sapply = "FUN", vapply = "FUN", mapply = "FUN", apply = "FUN", tapply = "FUN",
  outer = "FUN", Map = "f", Reduce = "f", Filter = "f", optimize = "f", optimise = "f", nlm = "f",
  uniroot = "f", optim = "fn", nlminb = "objective"
)

is_standard <- function(f) {
  home <- environment(f)
  is.null(home) || (isNamespace(home) && getNamespaceName(home) %in% c(
    "base", "stats", "utils", "methods", "graphics", "grDevices", "grid", "tools", "parallel",
    "compiler", "splines", "stats4", "rccjit"
  ))
}

# The function of that name, if it can be had without running any of the user's code.
function_named <- function(name, home) .External2(C_function_named, name, home)

is_call_of_standard <- function(code, names, around) {
  if (!is_call_of(code, names) || as.character(code[[1L]]) %in% around$variables) return(FALSE)
  f <- function_named(as.character(code[[1L]]), around$home)
  is.function(f) && is_standard(f)
}

# Whether running `code` may lead to a loop in at most `depth` calls. R's own do not count.
leads_to_loop <- function(code, home, depth = 3L, seen = new.env()) {
  names <- unique(all.names(code))
  if (any(c("for", "while", "repeat", "sapply", "vapply", "UseMethod") %in% names)) return(TRUE)
  for (name in if (depth > 0L) setdiff(names, c("", names(seen)))) {
    seen[[name]] <- TRUE
    f <- function_named(name, home)
    if (is_plain_closure(f) && leads_to_loop(body(f), environment(f), depth - 1L, seen)) {
      return(TRUE)
    }
  }
  FALSE
}

is_plain_closure <- function(f) {
  if (typeof(f) != "closure" || is.object(f) || is_standard(f) || is_jitted(f)) return(FALSE)
  !any(isdebugged(f), .Call(C_serves_its_caller, f), "sys.function" %in% all.names(body(f)))
}

# The state of a function that is compiled on behalf of `state`, with the same options.
state_for <- function(original, state) {
  options <- as.list(state)[setdiff(names(state), c("session", "sites"))]
  options$original <- original
  list2env(options, parent = emptyenv())
}

transient <- function(owner) .Call(C_transient, owner)

# The state of what last ran at a site, or NULL.
state_at <- function(site) {
  if (is_call_of(site$code, "function")) site$state else transient(site)$state
}

add_site <- function(code, state) {
  site <- list2env(list(code = code, owner = state), parent = emptyenv())
  state$sites <- c(state$sites, site)
  site
}

# ---- Function literals

# The position in `code` of the function that it applies, or 0.
applied_position <- function(code, around) {
  if (!is_call_of_standard(code, names(applying_functions), around)) return(0L)
  name <- as.character(code[[1L]])
  numbered <- as.call(c(code[[1L]], stats::setNames(as.list(seq_along(code)), names(code))[-1L]))
  matched <- tryCatch(match.call(function_named(name, around$home), numbered), error = identity)
  position <- c(matched[[applying_functions[[name]]]], 0L)[[1L]]
  dots <- match(TRUE, vapply(as.list(code), identical, NA, quote(...)), length(code))
  if (position <= dots) position else 0L
}

# The names that are given function literals, and that are only ever called or applied.
private_functions <- function(code, around) {
  defined <- used <- character()
  visit <- function(code, depth) {
    if (is.name(code)) used <<- c(used, as.character(code))
    if (depth > 100L) used <<- c(used, all.names(code))
    if (depth > 100L || !(is.call(code) || is.pairlist(code))) return()
    parts <- as.list(code)
    harmless <- c(if (is.call(code)) 1L, applied_position(code, around))
    if (defines_function(code)) {
      defined <<- c(defined, as.character(code[[2L]]))
      harmless <- 1:2
    }
    lapply(parts[!(seq_along(parts) %in% harmless & vapply(parts, is.name, NA))], visit, depth + 1L)
  }
  visit(code, 0L)
  setdiff(defined, used)
}

defines_function <- function(code) {
  is_call_of(code, c("<-", "=")) && length(code) == 3L && is.name(code[[2L]]) &&
    is_call_of(code[[3L]], "function")
}

# Whether nothing can print or compare the literal at `position` of `code`, once it is a function.
is_private_literal <- function(code, position, around) {
  is_call_of(code[[position]], "function") && if (defines_function(code)) {
    as.character(code[[2L]]) %in% around$private
  } else {
    position == applied_position(code, around)
  }
}

as_compiled_literal <- function(literal, around) {
  original <- eval(literal, baseenv())
  environment(original) <- around$home
  if (!is_plain_closure(original) || !leads_to_loop(body(original), around$home)) return(literal)
  site <- add_site(literal, around$state)
  site$state <- state <- state_for(original, around$state)
  external <- around$external
  code <- with_regions(body(original), around$syntax, external, state, around$variables)
  literal[[3L]] <- around$syntax("if", external("C_enter", state), external("C_result"), code)
  literal
}

# ---- Calls

# The name of the closure that is looked up first when `code` is evaluated, if it leads to a loop.
leading_callee <- function(code, around) {
  while (is.call(code) && is.name(code[[1L]])) {
    name <- as.character(code[[1L]])
    if (name %in% c(around$variables, names(around$state$callbacks))) break
    f <- function_named(name, around$home)
    if (is_plain_closure(f)) return(if (leads_to_loop(body(f), environment(f))) name)
    code <- leading_argument(code, f, name)
  }
  NULL
}

# The argument that `f` evaluates before it does anything else, if that is a call.
leading_argument <- function(code, f, name) {
  if (starts_with_argument(f, name) && length(code) > 1L && is.call(code[[2L]])) code[[2L]]
}

starts_with_argument <- function(f, name) {
  typeof(f) == "builtin" || (is.primitive(f) && name %in% c("$", "[", "[["))
}

with_offer <- function(code, around) {
  name <- leading_callee(code, around)
  if (is.null(name)) return(code)
  # Braces would hide the statement's source reference from sys.call().
  around$syntax("if", around$external("C_offer_callee", add_site(code, around$state), name), code)
}

# For a body that does nothing but dispatch on its first argument.
with_method_offer <- function(code, around) {
  call <- if (is_call_of(code, "{") && length(code) == 2L) code[[2L]] else code
  first <- c(names(formals(around$state$original)), "...")[[1L]]
  dispatches <- is_call_of_standard(call, "UseMethod", around) && length(call) == 2L &&
    is.character(call[[2L]]) && first != "..."
  if (!dispatches || is_standard(around$state$original)) return(code)
  syntax <- around$syntax
  object <- as.name(first)
  offer <- around$external(
    "C_offer_method", add_site(call, around$state), call[[2L]], object, syntax("parent.frame")
  )
  syntax("{", syntax("if", syntax("missing", object), NULL, offer), code)
}

# An offer calls this when it meets a new closure. A function and all its callees share their
# compiled forms, so that recursion makes no new ones.
meet_callee <- function(site, callee) {
  known <- transient(site$owner$callees)
  is_alike <- function(g) {
    original <- state_of(g)$original
    identical(body(original), body(callee)) && identical(formals(original), formals(callee))
  }
  compiled <- if (is_plain_closure(callee)) Find(is_alike, known$forms)
  if (is.null(compiled) && is_plain_closure(callee) && length(known$forms) < 64L &&
        leads_to_loop(body(callee), environment(callee))) {
    compiled <- wrap(state_for(callee, site$owner))
    known$forms <- c(known$forms, compiled)
  }
  if (!is.null(compiled)) environment(compiled) <- environment(callee)
  met <- list(callee = callee, compiled = compiled, state = .Call(C_state_of, compiled))
  list2env(met, transient(site))
}
