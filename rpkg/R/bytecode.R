# Byte code for a compiled function, made only once R has to run its body.
#
# R's byte-code compiler takes longer than loading machine code from the disk cache. But a function
# without byte code is slow to call, and R would compile it on the second call anyway. So it starts
# with a copy of byte code that was made at installation, with its own parts in the three holes.
outline <- local({
  namespace <- topenv()
  hole <- function(name) structure(new.env(parent = emptyenv()), name = name)
  # The `else` is never taken. It shows the body to tools that look for the names that it uses.
  code <- bquote(
    if (1L) .External2(.(namespace)$C_call, .(hole("state")), .(hole("later"))) else .(hole("code"))
  )
  bytecode <- compiler::compile(code, baseenv(), list(optimize = 3L, suppressAll = TRUE))
  serialize(bytecode, NULL, refhook = function(env) attr(env, "name"))
})

# `f` has the body `if (<compiled code runs>) <its result> else <code>`.
with_outline <- function(f, state) {
  parts <- list(state = state, later = new.env(parent = emptyenv()), code = body(f)[[4L]])
  bytecode <- unserialize(outline, refhook = function(name) parts[[name]])
  state$outline <- bytecode # It may be running when it is replaced.
  outlined <- with_body(f, bytecode)
  list2env(list(outlined = outlined, complete = f), parts$later)
  outlined
}

# `C_call` calls this when R has to run the body. From then on it runs that of `complete`.
complete_outline <- function(later) {
  later$complete <- with_bytecode(later$complete, state_of(later$complete)$original)
  later$is_done <- TRUE
}

# R would have byte code for the original if it is in a package or has a loop, but it does not count
# the loops in an `else` branch. Other code must go on noticing operators that are redefined.
with_bytecode <- function(f, original) {
  has_loop <- any(c("for", "while", "repeat") %in% all.names(body(original)))
  if ((!has_loop && !isNamespace(environment(f))) || is_too_large(original)) return(f)
  tryCatch(compiler::cmpfun(f, options = list(suppressAll = TRUE)), error = function(e) f)
}

# Whether a routine may run the body. These functions would notice it.
runs_in_routine <- function(f) {
  !any(c("UseMethod", "standardGeneric", ".Internal") %in% all.names(body(f)))
}

# The outline takes these for base R's.
suits_outline <- function(f, is_base) {
  runs_in_routine(f) && all(vapply(c("if", "$", ".External2"), is_base, NA))
}
