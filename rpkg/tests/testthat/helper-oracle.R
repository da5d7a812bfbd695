# The interpreter is the oracle: each expectation here runs `f` and `jit(f)` side by side.

deep_copy <- function(x) {
  rapply(x, function(leaf) unserialize(serialize(leaf, NULL)), how = "replace", classes = c(
    "logical", "integer", "numeric", "matrix", "array"
  ))
}

# All that a caller can notice. `outer` has the starting values of the variables that `f` may change
# with `<<-`.
observe <- function(f, args, outer = list(), seed = 1L) {
  seen <- list(warnings = character(), messages = character())
  args <- deep_copy(args)
  list2env(deep_copy(outer), environment(f))
  set.seed(seed)
  output <- utils::capture.output(result <- withCallingHandlers(
    tryCatch(withVisible(do.call(f, args)), error = function(e) list(error = conditionMessage(e))),
    warning = function(w) {
      seen$warnings <<- sort(union(seen$warnings, conditionMessage(w)))
      invokeRestart("muffleWarning")
    },
    message = function(m) {
      seen$messages <<- c(seen$messages, conditionMessage(m))
      invokeRestart("muffleMessage")
    }
  ))
  c(seen, list(
    value = result$value, visible = result$visible, error = result$error, output = output,
    seed = get(".Random.seed", globalenv()), arguments = args,
    outer = mget(as.character(names(outer)), environment(f))
  ))
}

# Unlike `identical()` by default, this tells 0 from -0.
is_same <- function(x, y) identical(x, y, num.eq = FALSE)

# `tolerance` is relative, element by element. `blend` takes NA and NaN for the same.
is_close <- function(actual, expected, tolerance = 0, blend = FALSE) {
  is_plain <- function(x) is.double(x) && !is.object(x)
  comparable <- is_plain(actual) && is_plain(expected) && length(actual) == length(expected)
  if (!comparable || !identical(attributes(actual), attributes(expected))) {
    return(is_same(actual, expected))
  }
  near <- tolerance > 0 & is.finite(expected) & abs(actual - expected) <= tolerance * abs(expected)
  excused <- which(near | (blend & is.na(actual) & is.na(expected)))
  actual[excused] <- expected[excused]
  is_same(actual, expected)
}

show_value <- function(x) {
  text <- deparse(x, control = c("keepNA", "keepInteger", "showAttributes", "digits17"))
  substr(paste(trimws(text), collapse = " "), 1L, 300L)
}

describe_difference <- function(aspect, actual, expected) {
  if (length(actual) > 1L && length(actual) == length(expected)) {
    at <- which(!mapply(is_same, actual, expected))[1L]
    if (!is.na(at)) {
      return(describe_difference(sprintf("%s[[%d]]", aspect, at), actual[[at]], expected[[at]]))
    }
  }
  sprintf("%s is %s, but R gives %s", aspect, show_value(actual), show_value(expected))
}

# How one call of `g` differs from the same call of `f`, in words.
differences <- function(f, g, args, outer = list(), seed = 1L, tolerance = 0, blend = FALSE) {
  expected <- observe(f, args, outer, seed)
  expected$arguments <- args
  actual <- observe(g, args, outer, seed)
  agrees <- mapply(is_same, actual, expected)
  agrees[["value"]] <- is_close(actual$value, expected$value, tolerance, blend)
  vapply(names(which(!agrees)), function(aspect) {
    describe_difference(aspect, actual[[aspect]], expected[[aspect]])
  }, "", USE.NAMES = FALSE)
}

# The column `mode` of jit_explain(), in a small part of its time.
modes_of <- function(g) {
  own <- asNamespace("rccjit") # Other processes use this too.
  as.character(unlist(lapply(own$subjects_of(g), function(f) {
    lapply(.Call(own$C_explain, f)$rows, `[[`, "mode")
  })))
}

# What kept the latest call of `g` from running in the fast version alone.
slow_parts <- function(g) {
  if (identical(unique(modes_of(g)), "compiled")) return(character())
  rows <- jit_explain(g)
  if (nrow(rows) == 0L) return("nothing ran")
  sprintf("`%s` is %s: %s", rows$code, rows$mode, rows$reason)[rows$mode != "compiled"]
}

report <- function(problems, code) {
  shown <- utils::head(unique(problems), 6L)
  testthat::expect(length(problems) == 0L, paste(c(show_value(code), shown), collapse = "\n* "))
}

# Closures with one body share what has been compiled and learnt. This one starts from nothing.
jit_anew <- function(f, ...) {
  code <- body(f)
  if (is.call(code)) code[[1L]] <- code[[1L]]
  jit(with_body(f, code), ...)
}

# Each of the dots is a list of arguments, with which one `jit(f)` is called `times` times. A guard
# that fails three times is compiled out, so five calls reach the next version as well.
expect_same <- function(f, ..., times = 5L, fast = FALSE, strict = TRUE, math = NULL,
                        tolerance = 0, outer = list()) {
  g <- do.call(jit_anew, c(list(f, strict = strict), math = math))
  calls <- if (...length() == 0L) list(list()) else list(...)
  problems <- lapply(calls, function(args) {
    found <- unlist(lapply(seq_len(times), function(k) {
      differences(f, g, args, outer, seed = k, tolerance = tolerance)
    }))
    sprintf("%s for %s", c(found, if (fast) slow_parts(g)), show_value(args))
  })
  report(unlist(problems), body(f))
}

# R gets no part in these calls.
expect_fast <- function(f, ...) expect_same(f, ..., times = 1L, fast = TRUE)

# The first calls may leave the fast version, but it learns to handle them.
expect_adapts <- function(f, ...) expect_same(f, ..., times = 8L, fast = TRUE)

# The C that a call with these arguments runs.
c_code_of <- function(f, ..., math = "exact") {
  g <- jit_anew(f, strict = TRUE, math = math)
  do.call(g, list(...))
  as.character(jit_inspect(g))
}

local_threads <- function(n, frame = parent.frame()) {
  restore <- call("set_threads", set_threads(n))
  do.call(on.exit, list(restore, add = TRUE, after = FALSE), envir = frame)
}

# What is compiled meanwhile has guards that fail for no reason, at first once in `period` tries.
local_failing_guards <- function(period, frame = parent.frame()) {
  getExportedValue("withr", "local_envvar")(RCC_FAIL_GUARDS = period, .local_envir = frame)
}

local_options <- function(..., frame = parent.frame()) {
  getExportedValue("withr", "local_options")(list(...), .local_envir = frame)
}

# Whether any part of the latest call of `g` ran in a fast version.
expect_compiled <- function(g) {
  testthat::expect("compiled" %in% modes_of(g), paste(slow_parts(g), collapse = "\n"))
}

# Numbers that are not round, are of both signs, and need no generator.
wave <- function(n) sin(seq_len(n) * 1.7) * 10

# A vector in registers and one in memory.
short_and_long <- function(...) list(list(wave(6L), ...), list(wave(40L), ...))

# Applies an expectation to `f` with a list of argument lists.
on_each <- function(expectation, f, calls, ...) do.call(expectation, c(list(f), calls, list(...)))

function_of_x <- function(code, home = parent.frame()) {
  as.function(c(formals(function(x) NULL), code), home)
}

with_source <- function(...) eval(parse(text = c(...), keep.source = TRUE)[[1L]], parent.frame())

# Runs `code` in a new R process, with `input` defined there, and returns its value.
in_new_process <- function(code, input = NULL, env = character()) {
  files <- tempfile(c("script", "input", "output"))
  on.exit(unlink(files))
  saveRDS(input, files[[2L]])
  script <- bquote({
    .libPaths(.(.libPaths()))
    options(rccjit.when = .(getOption("rccjit.when")))
    input <- readRDS(.(files[[2L]]))
    saveRDS(.(substitute(code)), .(files[[3L]]))
  })
  writeLines(deparse(script), files[[1L]])
  log <- suppressWarnings(system2(
    file.path(R.home("bin"), "Rscript"), c("--vanilla", shQuote(files[[1L]])),
    stdout = TRUE, stderr = TRUE, env = c("R_TESTS=", env), timeout = 120
  ))
  if (!is.null(attr(log, "status"))) stop(paste(c("The process failed:", log), collapse = "\n"))
  readRDS(files[[3L]])
}

# Expects the IR that a call with these arguments runs to match `pattern`.
expect_in_ir <- function(pattern, f, ...) {
  g <- jit_anew(f, strict = TRUE)
  do.call(g, list(...))
  testthat::expect_match(paste(jit_inspect(g, "ir"), collapse = "\n"), pattern)
}

# One of all the elements of the dots.
any_of <- function(...) sample(c(...), 1L)
