routines_file <- function(...) {
  path <- tempfile(fileext = ".c")
  writeLines(c("#include <R.h>", "#include <Rinternals.h>", ...), path)
  path
}

routines <- routines_file(
  "SEXP twice(SEXP x) { return ScalarReal(2 * asReal(x)); }",
  "SEXP minus(SEXP a, SEXP b) { return ScalarReal(asReal(a) - asReal(b)); }",
  "SEXP count_above(SEXP x, SEXP limit) {",
  "  int count = 0;",
  "  for (R_xlen_t i = 0; i < XLENGTH(x); i++) count += REAL(x)[i] > asReal(limit);",
  "  return ScalarInteger(count);",
  "}",
  "SEXP ramp(SEXP n) {",
  "  SEXP out = allocVector(REALSXP, asInteger(n));",
  "  for (int i = 0; i < LENGTH(out); i++) REAL(out)[i] = i;",
  "  return out;",
  "}",
  "SEXP checked(SEXP x) {",
  "  if (asReal(x) == 3) warning(\"three\");",
  "  if (asReal(x) > 4) error(\"too large: %g\", asReal(x));",
  "  return ScalarReal(asReal(x));",
  "}",
  "SEXP clear(SEXP x) { REAL(x)[0] = 0; return x; }",
  "SEXP forgets(void) { return NULL; }",
  "SEXP draw(void) {",
  "  GetRNGstate(); double u = unif_rand(); PutRNGstate();",
  "  return ScalarReal(u);",
  "}",
  # It changes a type behind the back of R's API, which the analysis assumes that no code does.
  "SEXP fickle(SEXP i) {",
  "  SEXP out = PROTECT(ScalarReal(asReal(i)));",
  "  if (asReal(i) > 3) ((char *)out)[asInteger(i) < 0] ^= REALSXP ^ INTSXP;",
  "  if (asReal(i) > 3) ((int *)DATAPTR_RO(out))[0] = 7;",
  "  UNPROTECT(1);",
  "  return out;",
  "}"
)
m <- load_module(routines)

expect_direct <- function(f, ...) {
  g <- jit(f, strict = TRUE)
  expect_identical(g(...), f(...))
  expect_identical(unique(jit_explain(g)$mode), "compiled")
}

test_that("routine_types() gives a row for each routine, and tables beside them", {
  found <- routine_types(routines)
  row <- found[found$routine == "ramp", ]
  expect_identical(c(row$types, row$names, row$length), c("double", "", "value(arg1)"))
  expect_identical(found$messages[found$routine == "checked"], "too large: %g")
  expect_identical(found$writes[found$routine == "clear"], "x")
  parameters <- attr(found, "parameters")
  expect_identical(parameters$types[parameters$routine == "count_above"], c("double", "any"))
  expect_true("Rf_error" %in% attr(found, "call_graph")$callee)
})

test_that("routine_types() takes flags, and goes on past a file that does not compile", {
  sized <- routines_file("SEXP sized(void) { return allocVector(RAWSXP, SIZE); }")
  expect_identical(routine_types(sized, cflags = "-DSIZE=4")$length, "4")
  expect_warning(found <- routine_types(c(sized, routines)), "undeclared identifier 'SIZE'",
                 class = "rcc_compile_warning")
  expect_true("twice" %in% found$routine)
  expect_identical(nrow(suppressWarnings(routine_types(sized))), 0L)
  expect_refused(routine_types(1), "`files` must be")
  expect_refused(routine_types(tempfile()), "that exist")
  expect_refused(routine_types(sized, NA_character_), "`cflags` must be")
})

test_that("a module's routines are called as by .Call, but leave their arguments alone", {
  x <- c(a = 1, b = 2)
  expect_identical(m$clear(x), c(a = 0, b = 2))
  expect_identical(x, c(a = 1, b = 2))
  expect_error(m$checked(5), "too large: 5")
  expect_warning(expect_null(m$forgets()), "NULL pointer")
  expect_output(print(m), "ramp(n) -> a double vector of length value(n)", fixed = TRUE)
  expect_identical(unserialize(serialize(m, NULL))$twice(2), 4)
})

test_that("a compiled loop calls a routine directly", {
  x <- c(1, 2.5, NA, 4)
  expect_direct(function(x) {
    for (i in seq_along(x)) x[i] <- m$minus(b = m$twice(x[i] + 1), i)
    x
  }, x)
  expect_direct(function(x, module) {
    total <- 0L
    for (i in 1:9) total <- total + module$count_above(x, i / 2)
    total
  }, x, m)
  ramp <- m$ramp
  expect_direct(function(n) {
    total <- 0
    for (i in seq_len(n)) total <- total + sum(ramp(i * 7L))
    total
  }, 5L)
})

test_that("a compiled loop calls a routine through its stub", {
  folder <- tempfile()
  run_rcc(routines, "--embed", "--reflect", folder)
  source(list.files(folder, full.names = TRUE), local = TRUE)
  expect_direct(function(n) {
    total <- 0
    for (i in seq_len(n)) total <- total + minus(i, 0.5)
    total
  }, 5L)
})

test_that("a routine's errors, warnings, draws and writes are as they are in R", {
  expect_same(function(n) {
    total <- 0
    for (i in seq_len(n)) total <- total + m$checked(i)
    total
  }, list(6L))
  expect_same(function(n) {
    total <- 0
    try(for (i in seq_len(n)) total <- total + m$checked(i + 3), silent = TRUE)
    c(total, i)
  }, list(6L), strict = FALSE)
  expect_same(function(x) {
    for (i in seq_along(x)) x[i] <- x[i] + runif(1) * m$draw() + sum(m$clear(x))
    x
  }, list(c(1, 2, 3)))
})

test_that("a wrong inference, or another function by that name, still gives R's answer", {
  expect_identical(routine_types(routines)$types[[9L]], "double")
  expect_identical(m$fickle(4), 7L)
  expect_same(function(n) {
    for (i in seq_len(n)) last <- m$fickle(i)
    last
  }, list(6L))

  f <- function(module) {
    total <- 0
    for (i in 1:3) total <- total + module$twice(i + 1)
    total
  }
  g <- jit(f)
  expect_identical(g(m), 18)
  expect_identical(g(list(twice = function(x) x)), 9)
  expect_identical(jit_explain(g)$mode, c("compiled", "callback"))
})

test_that("a routine that gives a list is called by R, unless that is forbidden", {
  boxes <- load_module(routines_file(
    "SEXP box(SEXP x) { SEXP out = allocVector(VECSXP, 1); SET_VECTOR_ELT(out, 0, x); return out; }"
  ))
  f <- function(n) {
    for (i in seq_len(n)) last <- boxes$box(i)
    last
  }
  g <- jit(f)
  expect_identical(g(3L), list(3L))
  expect_false(any(grepl("routine of a module", jit_explain(g)$reason)))
  expect_identical(jit(f, strict = TRUE)(3L), list(3L))
})

test_that("rank() treats ties as it is asked to", {
  f <- function(x) {
    list(rank(x), rank(x, ties.method = "min"), rank(x, ties.method = "max"),
         rank(x, ties.method = "first"))
  }
  expect_fast(f, list(round(wave(90L))), list(c(3L, 1L, 3L)))
  expect_same(function(x) rank(x, ties.method = "random"), list(round(wave(90L))), strict = FALSE)
})
