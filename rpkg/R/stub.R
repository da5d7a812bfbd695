# The body that jit() gives a function: see bridge/tiering/Stub.h.

# Its constants stand for the bypass and the code behind it; for the gate and the routine; and for
# the function below and the state. It is compiled once, at installation, and each function gets a
# copy.
stub_template <- local({
  code <- bquote(
    if (NA_real_) {
      .(`{`)(0i)
    } else if (NaN) {
      .(.External2)(.(raw()), NaN)
    } else {
      .(identity)(.(emptyenv()))$value
    }
  )
  serialize(compiler::compile(code, baseenv(), list(optimize = 3L, suppressAll = TRUE)), NULL)
})

# A stub that has been saved calls this, which is saved with it and so needs nothing but base R. The
# `value` of its result runs the body in the caller's frame, with no frame in between, and returns.
run_saved <- function(state) {
  f <- sys.function(sys.parent())
  frame <- parent.frame()
  is_missing <- !is.null(state$plain) && !isNamespaceLoaded("rccjit")
  link <- if (!is_missing && requireNamespace("rccjit", quietly = TRUE)) {
    asNamespace("rccjit")$link_saved
  }
  code <- if (!is.null(link)) link(f)
  if (is.null(code) && is.null(state$plain)) {
    state$plain <- compiler::compile(body(f), frame, list(suppressAll = TRUE))
  }
  result <- new.env()
  leave <- as.call(list(.Primitive("return"), if (is.null(code)) state$plain else code))
  do.call(delayedAssign, list("value", leave, frame, result))
  result
}
environment(run_saved) <- baseenv()

engine <- new.env(parent = emptyenv())

start_engine <- function() {
  engine$works <- .Call(C_initialize, stub_template, run_saved)
}

# The compiler calls this. R's own has to know the variables that the code may yet assign, since
# they can hide functions. If that fails, R's plain interpreter has to do.
byte_code <- function(code, home, variables = all.vars(code), srcref = NULL) {
  scope <- list2env(stats::setNames(vector("list", length(variables)), variables), parent = home)
  options <- list(suppressAll = TRUE)
  tryCatch(suppressWarnings(compiler::compile(code, scope, options, srcref)),
           error = function(e) code)
}

# R's replicate(), which has eval.parent() make a function of its expression. Here that function is
# `made`, and `twin` gives what is to be applied instead.
with_twin <- function(repeater, twin) {
  making <- function(expr) {
    made <- eval(expr, parent.frame(2L)) # nolint: object_usage_linter.
    eval(twin)
  }
  environment(repeater) <- list2env(list(eval.parent = making), parent = environment(repeater))
  repeater
}

# R's do.call(), but that it gives the value of `shortcut` unless that is NULL.
with_shortcut <- function(caller, shortcut) {
  body(caller) <- bquote(if (is.null(quick <- .(shortcut))) .(body(caller)) else quick)
  caller
}
