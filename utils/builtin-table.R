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
  "# Table of builtins",
  "",
  "`utils/generate-docs` writes this page from `frontend/builtins/rows/`.",
  "[builtins.md](builtins.md) says which cases of each function are left to R.",
  "",
  "## With a fast version",
  "",
  "A call with other arguments than these is run by R. A *prelude* is written in R and inlined; a",
  "*lowered* function emits IR. Each takes logical, integer and double vectors and matrices, and",
  "some take [other values](values.md). *Names* says what becomes of an argument's names and",
  "dimnames. Where it is empty, the result can be computed with, but R may have to make one that",
  "is kept. The notes are:",
  "",
  "- *vector maths*: it has a [SIMD form](simd.md#vector-maths).",
  "- *draws*: it uses R's random stream, so its loop stays serial.",
  "- *one thread*: R's routine may warn, so only R's thread calls it.",
  "",
  "| Function | Package | Arguments | Kind | Also takes | Names | Note |",
  "|---|---|---|---|---|---|---|",
  with(rows[is_fast, ], sprintf(
    "| %s | %s | %s | %s | %s | %s | %s |",
    in_cell(name), package, in_cell(formals), kind, takes, labels, note
  )),
  "",
  "## Run by R",
  "",
  "Compiled code calls these through R, and `strict = TRUE` accepts them.",
  "",
  strwrap(paste(as_code(rows$name[!is_fast]), collapse = ", "), 100L)
))
