# Follows the links of a page, and runs its examples: the R code, in a folder that has the page's C
# as `example.c`; and each `utils/run` command. The other commands are those of utils/setup,
# utils/test and utils/check-package themselves.
#
#   Rscript utils/check-docs.R PAGE...

# A benchmark takes minutes, so it only has to get this far without an error.
benchmark_seconds <- 3L

code_in <- function(lines, language) {
  fences <- matrix(grep("^ *```", lines), 2L)
  chosen <- fences[, trimws(lines[fences[1L, ]]) == paste0("```", language), drop = FALSE]
  lines[unlist(Map(seq, chosen[1L, ] + 1L, chosen[2L, ] - 1L))]
}

broken_links <- function(page, lines) {
  prose <- gsub("`[^`]*`", "", setdiff(lines, code_in(lines, "r")))
  links <- unlist(regmatches(prose, gregexpr("(?<=\\]\\()[^) ]+(?=\\))", prose, perl = TRUE)))
  Filter(function(link) {
    parts <- strsplit(link, "#", fixed = TRUE)[[1L]]
    target <- if (nzchar(parts[[1L]])) file.path(dirname(page), parts[[1L]]) else page
    if (!file.exists(target) || length(parts) == 1L) return(!file.exists(target))
    headings <- tolower(sub("^#+ ", "", grep("^#+ ", readLines(target), value = TRUE)))
    !parts[[2L]] %in% chartr(" ", "-", gsub("[^a-z0-9 _-]", "", headings))
  }, grep("://", links, fixed = TRUE, value = TRUE, invert = TRUE))
}

# What it printed, if it has failed.
failure_of <- function(command, timeout = 0L) {
  log <- tempfile()
  limit <- if (timeout > 0L) paste("timeout", timeout)
  status <- system(paste(limit, command, ">", shQuote(log), "2>&1"))
  if (status != 0L && !(timeout > 0L && status == 124L)) c(command, readLines(log))
}

failure_of_r <- function(lines) {
  code <- code_in(lines, "r")
  if (length(code) == 0L) return(NULL)
  folder <- tempfile()
  dir.create(folder)
  writeLines(code_in(lines, "c"), file.path(folder, "example.c"))
  writeLines(c("library(rccjit)", code), file.path(folder, "example.R"))
  failure_of(paste("cd", shQuote(folder), "&& Rscript example.R"))
}

failures_of_commands <- function(lines) {
  commands <- sub(" *#.*", "", grep("^utils/run ", code_in(lines, "sh"), value = TRUE))
  unlist(lapply(commands, function(command) {
    failure_of(sub("^utils/run", "Rscript", command),
               if (grepl(" bench/", command, fixed = TRUE)) benchmark_seconds else 0L)
  }))
}

problems <- unlist(lapply(commandArgs(trailingOnly = TRUE), function(page) {
  lines <- readLines(page)
  sprintf("%s: %s", page, c(sprintf("broken link to %s", broken_links(page, lines)),
                            failure_of_r(lines), failures_of_commands(lines)))
}))
writeLines(as.character(problems))
quit(status = length(problems) > 0L)
