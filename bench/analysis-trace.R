# Compares what `rcc analyze` infers with what routines return while a package's examples run.
# Usage: Rscript bench/analysis-trace.R PACKAGE SOURCE_FOLDER [CFLAGS...]
# The installed package must be of the version in SOURCE_FOLDER. Set RCC to use another command.

argv <- commandArgs(trailingOnly = TRUE)
if (length(argv) < 2L) stop("usage: analysis-trace.R PACKAGE SOURCE_FOLDER [CFLAGS...]")
package <- argv[[1L]]
report <- suppressWarnings(system2(
  Sys.getenv("RCC", "build/bin/rcc"),
  shQuote(c("analyze", "--format=tsv", argv[[2L]], "--", argv[-(1:2)])),
  stdout = TRUE, stderr = FALSE
))
inferred <- utils::read.delim(text = report, colClasses = "character", na.strings = character(),
                              quote = "")

split_cell <- function(cell, by) strsplit(paste0(cell, by), by, fixed = TRUE)[[1L]]

admits <- function(cell, actual, arguments) {
  allowed <- split_cell(cell, "|")
  any(c(actual, "unknown") %in% allowed) ||
    ("argument" %in% allowed && actual %in% vapply(arguments, typeof, ""))
}

admits_each <- function(cell, actual, arguments) {
  if (cell == "unknown") return(TRUE)
  if (length(actual) == 0L) return(cell == "")
  cells <- split_cell(cell, ",")
  length(cells) == length(actual) && all(mapply(admits, cells, actual, list(arguments)))
}

# Evaluates sizes such as `length(arg1)` or `nrow(arg2),3`.
sizes_of <- function(cell, arguments) {
  scope <- c(stats::setNames(arguments, sprintf("arg%d", seq_along(arguments))),
             value = function(x) trunc(as.numeric(x[[1L]])), nrow = NROW, ncol = NCOL, unknown = NA)
  eval(str2lang(sprintf("c(%s)", cell)), lapply(scope, unclass), baseenv())
}

contradictions <- function(row, value, arguments) {
  is_list <- typeof(value) == "list" && !grepl("argument", row$types, fixed = TRUE)
  agrees <- function(cell, actual) {
    sizes <- sizes_of(cell, arguments)
    cell == "unknown" || (length(sizes) == length(actual) && all(sizes == actual, na.rm = TRUE))
  }
  holds <- c(
    types = admits(row$types, typeof(value), arguments),
    names = !is_list || admits_each(row$names, attr(value, "names"), list()),
    element_types = !is_list ||
      admits_each(row$element_types, vapply(unclass(value), typeof, ""), arguments),
    length = isS4(value) || agrees(row$length, length(unclass(value))),
    dim = agrees(row$dim, attr(value, "dim")),
    class = admits_each(row$class, attr(value, "class"), list())
  )
  names(holds)[!holds]
}

seen <- new.env()
observe <- function(routine, value, arguments) {
  name <- if (is.character(routine)) routine else routine$name
  row <- inferred[inferred$registered_as == name | inferred$routine == name, ]
  if (nrow(row) != 1L) return()
  wrong <- contradictions(row, value, arguments)
  earlier <- seen[[row$routine]]
  seen[[row$routine]] <- list(calls = sum(earlier$calls, 1), wrong = union(earlier$wrong, wrong))
}

traced <- function(primitive) {
  function(routine, ..., PACKAGE) { # nolint: object_name_linter.
    arguments <- list(...)
    value <- do.call(primitive, c(list(routine), arguments), quote = TRUE, envir = parent.frame())
    observe(routine, value, arguments)
    value
  }
}

namespace <- asNamespace(package)
tracers <- list(.Call = traced(.Call), .External = traced(.External),
                .External2 = traced(.External2))
is_native <- function(f) {
  typeof(f) == "closure" && !isS4(f) && any(names(tracers) %in% all.names(body(f)))
}
library(package, character.only = TRUE)
for (home in list(namespace, as.environment(paste0("package:", package)))) {
  for (name in Filter(function(name) is_native(home[[name]]), ls(home, all.names = TRUE))) {
    f <- home[[name]]
    body(f) <- do.call(substitute, list(body(f), tracers))
    unlockBinding(name, home)
    assign(name, f, home)
  }
}

grDevices::pdf(NULL)
topics <- readRDS(system.file("help", "aliases.rds", package = package))
for (topic in names(topics)[!duplicated(topics)]) {
  setTimeLimit(elapsed = 2, transient = TRUE)
  try(silent = TRUE, suppressWarnings(suppressMessages(utils::capture.output(
    utils::example(topic, package, character.only = TRUE, local = TRUE, ask = FALSE, echo = FALSE)
  ))))
  setTimeLimit()
}

results <- as.list(seen)
wrong <- Filter(length, lapply(results, function(result) result$wrong))
for (name in names(wrong)) cat(sprintf("contradicted: %s: %s\n", name, toString(wrong[[name]])))
is_typed <- !grepl("unknown", inferred$types[match(names(results), inferred$routine)])
cat(sprintf("%s: %.0f calls of %d routines, %d of them with known types; %d contradicted\n",
            package, sum(vapply(results, function(result) result$calls, 0)), length(results),
            sum(is_typed), length(wrong)))
