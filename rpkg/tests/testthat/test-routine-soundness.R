# Random routines that share, lose and change lists in branches, loops and helpers. Whatever a call
# returns must be among what was inferred.
preamble <- c(
  "#include <Rinternals.h>",
  "static SEXP stash;",
  "static SEXP keep(SEXP x) { R_PreserveObject(x); return x; }",
  "static int has(SEXP x, int i) { return TYPEOF(x) == VECSXP && i >= 0 && i < LENGTH(x); }",
  "static void put(SEXP x, int i, SEXP y) { if (has(x, i)) SET_VECTOR_ELT(x, i, y); }",
  "static void get(SEXP *to, SEXP x, int i) { if (has(x, i)) *to = keep(VECTOR_ELT(x, i)); }",
  "static SEXP deep(SEXP x, int n) {",
  "  return n && has(x, 0) ? deep(VECTOR_ELT(x, 0), n - 1) : x;",
  "}",
  "static SEXP fill(SEXP x, int n) { if (n) put(fill(x, n - 1), n, mkString(\"\")); return x; }",
  "static void label(SEXP x, int i, const char *name) {",
  "  if (!has(x, i)) return;",
  "  if (isNull(getAttrib(x, R_NamesSymbol)))",
  "    setAttrib(x, R_NamesSymbol, keep(allocVector(STRSXP, LENGTH(x))));",
  "  SET_STRING_ELT(getAttrib(x, R_NamesSymbol), i, mkChar(name));",
  "}"
)

one_of <- function(...) sample(c(...), 1L)
some_object <- function() one_of("u", "v", "w")
some_index <- function() one_of("0", "0", "1", "1", "a", "k")
some_test <- function() {
  one_of("a", "a > 1", "b == 1", "a < b", "k", "k & 1", sprintf("isNull(%s)", some_object()),
         sprintf("isReal(%s)", some_object()), sprintf("u == %s", one_of("v", "w")))
}
some_value <- function() {
  type <- one_of("VECSXP", "VECSXP", "VECSXP", "REALSXP", "b ? INTSXP : RAWSXP")
  one_of(rep(sprintf("keep(allocVector(%s, %s))", type, one_of("1", "2", "2", "a", "k")), 3L),
         "R_NilValue", some_object(), some_object(),
         sprintf("keep(shallow_duplicate(%s))", some_object()),
         sprintf("keep(deep(%s, b))", some_object()), sprintf("fill(%s, a)", some_object()))
}

some_statements <- function(depth) {
  block <- function() paste("{", some_statements(depth - 1L), "}")
  statement <- function() {
    switch(
      sample(if (depth > 0L) 13L else 10L, 1L),
      sprintf("%s = %s;", some_object(), some_value()),
      sprintf("%s = %s;", some_object(), some_value()),
      sprintf("put(%s, %s, %s);", some_object(), some_index(), some_value()),
      sprintf("put(%s, %s, %s);", some_object(), some_index(), some_value()),
      sprintf("put(%s, %s, %s);", some_object(), some_index(), some_value()),
      sprintf("get(&w, %s, %s);", some_object(), some_index()),
      sprintf("label(%s, %s, \"%s\");", some_object(), some_index(), one_of("p", "q")),
      one_of("k++;", "k = b;", "k = 0;", sprintf("k = length(%s);", some_object())),
      one_of("stash = u;", "v = stash;", "{ SEXP t = u; u = v; v = w; w = t; }"),
      sprintf("if (%s) return %s;", some_test(), some_object()),
      sprintf("if (%s) %s else %s", some_test(), block(), block()),
      sprintf("for (int i = 0; i < %s; i++) %s", one_of("a", "b", "2"), block()),
      sprintf("if (%s) %s", some_test(), block())
    )
  }
  paste(replicate(sample(2:4, 1L), statement()), collapse = "\n")
}

some_routine <- function(name) {
  c(sprintf("SEXP %s(SEXP first, SEXP second) {", name),
    "int a = asInteger(first), b = asInteger(second), k = 0;",
    "SEXP u = keep(allocVector(VECSXP, 2)), v = keep(allocVector(VECSXP, 2));",
    "SEXP w = stash = keep(ScalarReal(1));",
    some_statements(2L), "return u; }")
}

admits <- function(cell, actual) {
  cells <- strsplit(paste0(cell, ","), ",")[[1L]]
  allows <- function(one, value) {
    any(c(value, "unknown") %in% strsplit(paste0(one, "|"), "[|]")[[1L]])
  }
  cell == "unknown" || (cell == "" && length(actual) == 0L) ||
    (length(cells) == length(actual) && all(mapply(allows, cells, actual)))
}

is_covered <- function(row, value, a, b) {
  lengths <- c("unknown", length(value), c("value(arg1)", "value(arg2)")[c(a, b) == length(value)])
  admits(row$types, typeof(value)) && row$length %in% lengths &&
    (!is.list(value) ||
       (admits(row$names, names(value)) && admits(row$element_types, vapply(value, typeof, ""))))
}

test_that("what random routines return is among what was inferred", {
  set.seed(as.integer(Sys.getenv("RCC_TEST_SEED", "1")))
  names <- paste0("routine", 1:30)
  code <- sapply(names, some_routine, simplify = FALSE)
  path <- tempfile(fileext = ".c")
  writeLines(c(preamble, unlist(code)), path)
  found <- routine_types(path)
  module <- load_module(path)
  expect_gt(mean(!grepl("unknown", found$types)), 0.5)
  for (name in names) {
    row <- found[found$routine == name, ]
    covers <- Vectorize(function(a, b) is_covered(row, module[[name]](a, b), a, b))
    expect(all(outer(0:3, 0:3, covers)), paste(c(code[[name]], row$result), collapse = "\n"))
  }
})
