# Prints the reference page of builtins from the compiler's own table. utils/generate-docs runs it.

cells <- t(.Call(get("C_builtins", asNamespace("rccjit"))))
columns <- c("name", "package", "formals", "kind", "note", "generics", "labels")
rows <- stats::setNames(as.data.frame(cells[, seq_along(columns)]), columns)
rows$takes <- apply(cells[, -seq_along(columns)], 1L, function(row) toString(row[nzchar(row)]))
rows <- rows[order(tolower(rows$name), rows$name, method = "radix"), ]
is_fast <- nzchar(rows$kind)

as_code <- function(text) sprintf("`%s`", text)
in_cell <- function(text) gsub("|", "\\|", as_code(text), fixed = TRUE)

writeLines(c(
  "# R's functions, one by one",
  "",
  "This page is generated from the compiler's own table. [compiled.md](compiled.md) says which",
  "cases of each function are left to R.",
  "",
  "## Compiled",
  "",
  "A call with other arguments than these is run by R. Each takes logical, integer and double",
  "vectors and matrices, and some take [other values](compiled.md#values). *Names* says what",
  "becomes of an argument's names and dimnames. Where it is empty, the result can be computed",
  "with, but R may have to make one that is kept. The notes are:",
  "",
  "- *vector maths*: it works on several numbers in one instruction.",
  "- *draws*: it takes R's random numbers, in R's order.",
  "- *one thread*: it may warn, so its loop uses one core.",
  "",
  "| Function | Package | Arguments | Also takes | Names | Note |",
  "|---|---|---|---|---|---|",
  with(rows[is_fast, ], sprintf(
    "| %s | %s | %s | %s | %s | %s |", in_cell(name), package, in_cell(formals), takes, labels, note
  )),
  "",
  "## Run by R",
  "",
  "Compiled code calls these through R, and `strict = TRUE` accepts them.",
  "",
  strwrap(paste(as_code(rows$name[!is_fast]), collapse = ", "), 100L)
))
