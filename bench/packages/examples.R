# Runs the examples of installed packages in plain R, and under jit_all() with each `when`, and
# lists those that differ. With --tests, it does so for the files of each package's testthat suite.
#
#   utils/run bench/packages/examples.R [--tests] PACKAGE...

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
script <- gsub("~+~", " ", script, fixed = TRUE)
arguments <- commandArgs(trailingOnly = TRUE)

# An example that takes R longer is left out.
most_seconds <- 1

examples_of <- function(package) {
  files <- lapply(tools::Rd_db(package), function(page) {
    file <- tempfile(fileext = ".R")
    tools::Rd2ex(page, file, commentDontrun = TRUE, commentDonttest = TRUE)
    if (file.exists(file)) file
  })
  unlist(files)
}

# Debian installs a package's tests with its documents.
tests_of <- function(package) {
  folder <- file.path("/usr/share/doc", paste0("r-cran-", tolower(package)), "tests/testthat")
  copy <- tempfile()
  dir.create(copy)
  file.copy(folder, copy, recursive = TRUE)
  system2("gunzip", c("-rq", shQuote(copy)))
  files <- Sys.glob(file.path(copy, "testthat", "test*.[Rr]"))
  stats::setNames(files, basename(files))
}

run_example <- function(file, package) {
  home <- new.env(parent = globalenv())
  for (code in parse(file, keep.source = FALSE)) {
    result <- withVisible(eval(code, home))
    if (result$visible) print(result$value)
    if (is.atomic(result$value) || is.list(result$value)) {
      writeLines(deparse(result$value, control = "exact", nlines = 200L))
    }
  }
}

run_test <- function(file, package) {
  results <- testthat::test_file(file, "silent", package = package, load_package = "installed")
  for (test in results) {
    for (result in test$results) writeLines(c(test$test, class(result)[[1L]], result$message))
  }
}

# All that a file shows, as lines of text.
transcript_of <- function(run, file, package) {
  show <- function(condition) {
    writeLines(c(conditionMessage(condition), deparse(conditionCall(condition))))
    tryInvokeRestart(if (inherits(condition, "warning")) "muffleWarning" else "muffleMessage")
  }
  set.seed(1)
  grDevices::pdf(NULL)
  on.exit(grDevices::graphics.off())
  text <- tempfile()
  utils::capture.output(file = text, {
    tryCatch(withCallingHandlers(run(file, package), warning = show, message = show), error = show)
    cat(sum(as.double(globalenv()$.Random.seed)), "\n")
  })
  lines <- readLines(text, warn = FALSE)
  gsub("0x[0-9a-f]{8,}>", "", lines[!grepl("^<bytecode", lines, useBytes = TRUE)], useBytes = TRUE)
}

run_job <- function(job) {
  suppressMessages(library(job$package, character.only = TRUE))
  setwd(tempdir())
  options(browser = invisible)
  loadNamespace("rccjit") # An example may list what is loaded.
  if (job$when != "never") rccjit::jit_all(job$package, when = job$when)
  lapply(job$files, function(file) {
    start <- Sys.time()
    lines <- transcript_of(if (job$are_tests) run_test else run_example, file, job$package)
    list(lines = lines, seconds = as.numeric(Sys.time() - start, units = "secs"))
  })
}

in_fresh_process <- function(job) {
  file <- tempfile()
  saveRDS(job, file)
  status <- system2(file.path(R.home("bin"), "Rscript"), shQuote(c(script, "--job", file)),
                    stdin = nullfile(), stdout = FALSE, stderr = FALSE)
  if (status != 0L) stop(job$package, " has failed with when = ", job$when, call. = FALSE)
  readRDS(file)
}

# Gives the number of files that differ. One that R does not repeat, as it prints a time, is left
# out.
check <- function(package, are_tests) {
  job <- list(package = package, are_tests = are_tests, when = "never",
              files = if (are_tests) tests_of(package) else examples_of(package))
  first <- in_fresh_process(job)
  job$files <- job$files[are_tests | vapply(first, `[[`, 0, "seconds") < most_seconds]
  runs <- lapply(c(r = "never", hot = "hot", now = "now"), function(when) {
    in_fresh_process(replace(job, "when", when))
  })
  is_steady <- function(name) identical(first[[name]]$lines, runs$r[[name]]$lines)
  steady <- Filter(is_steady, names(job$files))
  differing <- 0L
  for (when in c("hot", "now")) {
    for (name in steady) {
      actual <- runs[[when]][[name]]$lines
      expected <- runs$r[[name]]$lines
      if (identical(actual, expected)) next
      differing <- differing + 1L
      at <- Position(isFALSE, Map(identical, actual[seq_along(expected)], expected), nomatch = 1L)
      cat(sprintf("  %s, %s:\n    R:   %s\n    rcc: %s\n", name, when, expected[at], actual[at]))
    }
  }
  seconds <- vapply(runs, function(run) sum(vapply(run, `[[`, 0, "seconds")), 0)
  cat(sprintf("%-14s %3d of %3d compared, %d differ; seconds: %s\n", package, length(steady),
              length(first), differing, toString(paste(names(seconds), round(seconds, 1L)))))
  differing
}

if (identical(arguments[1L], "--job")) {
  saveRDS(run_job(readRDS(arguments[[2L]])), arguments[[2L]])
} else {
  differing <- vapply(setdiff(arguments, "--tests"), check, 0L, "--tests" %in% arguments)
  quit(status = any(differing > 0L))
}
