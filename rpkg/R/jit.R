#' Compile an R function
#'
#' Returns a function that does what `f` does, and is faster wherever it spends its time. R runs it
#' at first. A loop, or the whole function, is compiled to machine code in the background once that
#' will pay, and the code is kept only if it is faster. Loops whose iterations are independent, and
#' whole-vector expressions, run on SIMD lanes and threads.
#'
#' The result gives the same values, attributes, errors, warnings, output and random numbers as
#' `f`, and never modifies its arguments. Only rounding may differ, as `math` allows. If a function
#' cannot be compiled whole, R runs it and its loops are compiled; [jit_explain()] says why.
#' Functions that are passed as arguments are compiled with it.
#'
#' The result can be saved, sent to another R process, or defined at the top level of a package.
#' Where rccjit is missing it runs as plain R. Changing its formals, its body or its environment
#' gives a plain function: call `jit()` on that, which costs microseconds. R6 does so to its
#' methods, and `foreach` and recent versions of `future` to global functions.
#'
#' While `options(rccjit.enabled = FALSE)` is set, R runs `f` itself, even under `strict`. Use that
#' to step through it with [browser()].
#'
#' @param f A closure. `declare()` lines in its body are not needed, and are taken out.
#' @param ... Must be empty, so that the options are named.
#' @param strict If `TRUE`, calling the result signals an error of class `rcc_unsupported` if it
#'   has a call that cannot be compiled, unless that is a declared callback.
#' @param math How results may be rounded.
#'   * `"exact"`: identical to the interpreter's. This is the default on the CPU.
#'   * `"accurate"`: arithmetic, and maths on single numbers, are identical. `exp()`, `log()`,
#'     `sin()`, `cos()` and `^` of 64 or more elements may differ by 2 units in the last place, and
#'     `pnorm()` and `dnorm()` by 1e-14. `sum()`, `mean()` and `var()` agree to 1e-13, and matrix
#'     products are as accurate as a BLAS. This is the default on a device.
#'   * `"fast"`: operations may also be reordered and fused.
#' @param parallel Whether threads may be used. Results never depend on it. See [set_threads()].
#' @param device Where loops with independent iterations, and whole-vector expressions, run:
#'   `"cpu"`, `"opencl"` for the best device here, or ids from [devices()]. The rest runs on the
#'   CPU, as does everything with `math = "exact"`. On a device, maths is as accurate as OpenCL's.
#' @param callbacks The functions to leave in R: a list with their names, and a prototype of what
#'   each gives, as in `list(h = double(1))`. `strict = TRUE` accepts calls of them, and a value
#'   that is not like its prototype signals an error of class `rcc_type_error`. See [call_r()].
#'   Without `strict`, nothing need be declared.
#' @param when When to compile.
#'   * `"hot"`: once it will pay. The result is then no slower than `f`, but for a fraction of a
#'     microsecond in each call.
#'   * `"now"`: as soon as code is reached, while the call waits. `strict`, a device, and any `math`
#'     but `"exact"` imply this.
#' @return A function with the formals, the body, the environment and the attributes of `f`.
#'   [is_jitted()] tells it from `f`.
#' @seealso [jit_compare()] to check it on your data; [with_jit()], [jit_source()] and [jit_all()]
#'   for blocks, scripts and packages.
#' @examples
#' count_steps <- function(n) {
#'   steps <- 0L
#'   while (n != 1) {
#'     n <- if (n %% 2 == 0) n / 2 else 3 * n + 1
#'     steps <- steps + 1L
#'   }
#'   steps
#' }
#' fast <- jit(count_steps)
#' fast(27)
#' @export
jit <- function(f, ..., strict = FALSE, math = if (all(device == "cpu")) "exact" else "accurate",
                parallel = TRUE, device = "cpu", callbacks = list(),
                when = getOption("rccjit.when", "hot")) {
  check_supplied(missing(f), "f")
  if (is.call(substitute(f))) check_not_block(substitute(f))
  if (typeof(f) != "closure") stop_argument("f", "a function written in R", f, sys.call())
  check_dots_empty(...names(), ...length())
  check_flag(strict, "strict")
  check_flag(parallel, "parallel")
  device <- check_devices(device)
  check_choice(math, "math", math_modes)
  check_callbacks(callbacks)
  check_choice(when, "when", c("hot", "now"))
  if (strict || math != "exact" || any(device != "cpu")) when <- "now"

  f <- without_declarations(without_old_format(f))
  if (!engine$works) return(f)
  .Call(C_jit, f, list(strict = strict, math = math, parallel = parallel, device = device,
                       callbacks = callbacks, when = when))
}

#' Tell a compiled function from a plain one
#'
#' @param g Any object.
#' @return `TRUE` if `g` is a function that [jit()] returned, and otherwise `FALSE`.
#' @examples
#' f <- function(x) x + 1
#' c(is_jitted(f), is_jitted(jit(f)))
#' @export
is_jitted <- function(g) {
  check_supplied(missing(g), "g")
  !is.null(.Call(C_state_of, g))
}

# What the compiler gives the functions that a function or a block calls.
callee_options <- function(options) replace(options[names(options) != "block"], "strict", FALSE)

math_modes <- c("exact", "accurate", "fast")

# Unlike `body<-`, this keeps the attributes.
with_body <- function(f, code) {
  changed <- eval(call("function", formals(f), code), baseenv())
  environment(changed) <- environment(f)
  attributes(changed) <- attributes(f)
  asS4(changed, isS4(f), complete = FALSE)
}

without_old_format <- function(f) {
  original <- .Call(C_state_of, f)$original
  if (is.null(original)) return(f)
  if (inherits(f, "rcc_function")) attributes(f) <- attributes(original)
  with_body(f, body(original))
}

# The formals that R matches a call of a builtin against, when it is given plain vectors.
standard_formals <- function(name, namespace) {
  f <- get(as.character(name), namespace)
  method <- get0(paste0(as.character(name), ".default"), namespace, inherits = FALSE)
  if (!is.primitive(f) && !is.null(method)) f <- method
  if (!is.null(args(f))) formals(args(f))
}

is_too_large <- function(f) .Call(C_is_too_large, body(f))

# Braces are let through only if they plainly give a function.
check_not_block <- function(code, call = sys.call(-1L)) {
  if (!is_call_of(code, c("{", "for", "while", "repeat"))) return(invisible())
  last <- code[[length(code)]]
  gives_function <- is_call_of(last, "function") || (is.name(last) && length(code) == 2L)
  if (is_call_of(code, "{") && gives_function) return(invisible())
  stop_rcc("rcc_argument_error", "`f` must be a function. For a block of code, use `with_jit()`.",
           argument = "f", call = call)
}

check_dots_empty <- function(names, count, call = sys.call(-1L)) {
  if (count == 0L) return(invisible())
  named <- names[!is.na(names) & nzchar(names)]
  message <- if (length(named) > 0L) {
    sprintf("`%s` is not an argument of `jit()`; `...` must be empty.", named[[1L]])
  } else {
    "`...` must be empty; name the options, as in `strict = TRUE`."
  }
  stop_rcc("rcc_argument_error", message, argument = c(named, "...")[[1L]], call = call)
}

is_call_of <- function(code, names) {
  is.call(code) && is.name(code[[1L]]) && as.character(code[[1L]]) %in% names
}

without_declarations <- function(f) {
  if (!.Call(C_mentions, f, quote(declare))) return(f)
  # A function of the user's own may have that name.
  own <- get0("declare", environment(f), mode = "function")
  if (typeof(own) == "closure" && !isNamespace(environment(own))) return(f)
  strip <- function(code) {
    if (is_call_of(code, "{")) {
      code <- as.call(Filter(function(part) !is_call_of(part, "declare"), as.list(code)))
    }
    if (is_call_of(code, c("{", "if", "for", "while", "repeat"))) {
      for (i in which(vapply(as.list(code), is.call, NA))) code[[i]] <- strip(code[[i]])
    }
    code
  }
  with_body(f, strip(body(f)))
}
