# Makes a package of the workloads with compile_package(), and times it beside their Rcpp baselines.
# Both are built by R's own compilers, with R's own flags.
#
#   utils/run bench/package.R [DIR [FOLDER FOR THE PACKAGE]]

script <- normalizePath(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)[[1L]]))
arguments <- commandArgs(trailingOnly = TRUE)
set <- if (length(arguments) > 0L) arguments[[1L]] else file.path(dirname(script), "workloads")
package <- file.path(if (length(arguments) > 1L) arguments[[2L]] else tempfile(), "workloads")

type_of <- function(value) {
  sizes <- if (is.matrix(value)) c("n", "m") else if (length(value) != 1L) "n"
  as.call(c(as.name(typeof(value)), if (is.null(sizes)) 1 else lapply(sizes, as.name)))
}

# Its definitions, with `f` declared. They get names of their own, since all share one namespace.
declared_code <- function(name, work) {
  code <- as.list(parse(file.path(set, name, "workload.R"), keep.source = FALSE))
  names(code) <- vapply(code, function(each) as.character(each[[2L]]), "")
  code <- code[!names(code) %in% c("inputs", "independent")]
  declaration <- call("declare", as.call(c(quote(type), lapply(work$inputs(1), type_of))))
  body <- code$f[[3L]][[3L]]
  statements <- if (identical(body[[1L]], quote(`{`))) as.list(body)[-1L] else body
  code$f[[3L]][[3L]] <- as.call(c(quote(`{`), declaration, statements))
  is_renamed <- vapply(names(code), function(each) is.function(work[[each]]), NA)
  renamed <- sapply(names(code)[is_renamed], function(each) as.name(paste0(name, "_", each)))
  unlist(lapply(code, function(each) {
    deparse(do.call(substitute, list(each, renamed)),
            control = c("keepInteger", "keepNA", "digits17"))
  }))
}

# False if it is refused.
add_workload <- function(name, work) {
  file <- file.path(package, "R", paste0(name, ".R"))
  writeLines(declared_code(name, work), file)
  leave_out <- function(refusal) {
    message(conditionMessage(refusal))
    !file.remove(file)
  }
  tryCatch(is.character(rccjit::compile_package(alone(file))), rcc_source_error = leave_out)
}

new_package <- function(path) {
  dir.create(file.path(path, "R"), recursive = TRUE)
  writeLines(c(
    "Package: workloads", "Version: 1.0", "Title: Numeric Programs in Plain R",
    "Description: Programs that measure the speed of generated code.",
    "License: MIT + file LICENSE",
    "Authors@R: person('A', 'Bench', role = c('aut', 'cre'), email = 'rcc@example.org')",
    "Imports: stats"
  ), file.path(path, "DESCRIPTION"))
  writeLines(c("YEAR: 2026", "COPYRIGHT HOLDER: The rcc authors"), file.path(path, "LICENSE"))
  writeLines("import(stats)", file.path(path, "NAMESPACE"))
  path
}

alone <- function(file) {
  path <- new_package(tempfile())
  file.copy(file, file.path(path, "R"))
  path
}

timed <- function(f, given) {
  set.seed(1)
  start <- Sys.time()
  value <- do.call(f, given)
  list(ms = 1000 * as.numeric(Sys.time() - start, units = "secs"), seen = list(value, runif(1L)))
}

measure <- function(name, work, library) {
  built <- new.env()
  Rcpp::sourceCpp(file.path(set, name, "baseline.cpp"), env = built,
                  cacheDir = file.path(tools::R_user_dir("rcc-bench", "cache"), "package"))
  compiled <- loadNamespace("workloads", library)[[paste0(name, "_f")]]
  given <- work$inputs(1)
  in_r <- timed(work$f, given)
  times <- replicate(7L, c(timed(built$baseline, given)$ms, timed(compiled, given)$ms))
  data.frame(workload = name, r_ms = in_r$ms, cpp_ms = min(times[1L, ]), c_ms = min(times[2L, ]),
             identical = identical(timed(compiled, given)$seen, in_r$seen, num.eq = FALSE))
}

works <- sapply(dir(set), function(name) {
  work <- new.env()
  sys.source(file.path(set, name, "workload.R"), work)
  list2env(lapply(Filter(is.function, as.list(work)), compiler::cmpfun), work)
})
invisible(new_package(package))
works <- works[mapply(add_workload, names(works), works)]
suppressMessages(rccjit::compile_package(package))
dir.create(library <- tempfile())
utils::install.packages(package, library, repos = NULL, quiet = TRUE, INSTALL_opts = "--clean")

found <- do.call(rbind, Map(measure, names(works), works, library))
found$ratio <- found$cpp_ms / found$c_ms
print(found, digits = 3L, row.names = FALSE)
cat(sprintf("geomean %.2f of %d, OMP_NUM_THREADS=%s, wrong %d\n", exp(mean(log(found$ratio))),
            nrow(found), Sys.getenv("OMP_NUM_THREADS"), sum(!found$identical)))
quit(status = !all(found$identical))
