# Times functions of CRAN packages, as their authors wrote them, with and without jit().
# Usage: run.R [NAME...], where a name is that of a case, with or without its package.

script <- normalizePath(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)[[1L]]))
cases <- source(file.path(dirname(script), "cases.R"))$value

# One call on fresh arguments: all that the caller can notice, and the time that it took.
observe <- function(f, make_arguments) {
  set.seed(1)
  values <- make_arguments()
  variables <- paste0("argument", seq_along(values))
  frame <- list2env(c(list(f = f), setNames(values, variables)), parent = globalenv())
  call <- as.call(c(quote(f), setNames(lapply(variables, as.name), names(values))))
  warnings <- character()
  gc()
  start <- c(wall = as.numeric(Sys.time()), cpu = sum(proc.time()[1:2]))
  value <- withCallingHandlers(eval(call, frame), warning = function(w) {
    warnings <<- c(warnings, conditionMessage(w))
    invokeRestart("muffleWarning")
  })
  taken <- c(as.numeric(Sys.time()), sum(proc.time()[1:2])) - start
  # On a busy machine the processor's time is the better measure. It is counted in milliseconds.
  list(ms = 1000 * min(taken[["wall"]], taken[["cpu"]] + 0.001), seen = list(
    value = value, warnings = warnings, seed = globalenv()$.Random.seed,
    arguments = Filter(Negate(is.function), values)
  ))
}

measure <- function(name) {
  f <- eval(str2lang(name))
  expected <- observe(f, cases[[name]])$seen
  types <- function(x) rapply(x, typeof, how = "unlist")
  checked <- function(g) {
    call <- observe(g, cases[[name]])
    stopifnot(
      all.equal(expected, call$seen, tolerance = 1e-10),
      identical(types(expected), types(call$seen))
    )
    call$ms
  }
  g <- rccjit::jit(f)
  first <- checked(g)
  start <- Sys.time()
  while (difftime(Sys.time(), start, units = "secs") < 2) checked(g) # Time to get hot.
  times <- replicate(3L, c(checked(f), checked(g)))
  c(interpreted = min(times[1L, ]), compiled = min(times[2L, ]), first = first)
}

# Each case has a process of its own, so that one crash is one wrong case.
measure_apart <- function(name) {
  file <- tempfile()
  system2(file.path(R.home("bin"), "Rscript"), shQuote(c(script, "--child", name, file)))
  times <- if (file.exists(file)) readRDS(file) else c(interpreted = NA, compiled = NA, first = NA)
  gain <- times[["interpreted"]] / times[["compiled"]]
  cat(sprintf("%-32s %9.1f %9.1f %9.2f %9.0f\n", name, times[[1L]], times[[2L]], gain, times[[3L]]))
  gain
}

wanted <- commandArgs(trailingOnly = TRUE)
if (identical(wanted[1L], "--child")) {
  saveRDS(measure(wanted[[2L]]), wanted[[3L]])
  quit()
}
short <- sub(".*::", "", names(cases))
unknown <- setdiff(wanted, c(names(cases), short))
if (length(unknown) > 0L) stop("There is no case called ", toString(unknown), ".", call. = FALSE)
chosen <- names(cases)[length(wanted) == 0L | names(cases) %in% wanted | short %in% wanted]
packages <- unique(sub("::.*", "", chosen))
absent <- packages[!nzchar(vapply(packages, function(name) system.file(package = name), ""))]
if (length(absent) > 0L) {
  stop("Install ", paste0("r-cran-", tolower(absent), collapse = " "), " first.", call. = FALSE)
}

cat(sprintf("%-32s %9s %9s %9s %9s\n", "case", "R ms", "rcc ms", "speed-up", "first ms"))
gains <- vapply(chosen, measure_apart, 0)
right <- gains[!is.na(gains)]
cat(sprintf(
  "%d cases: wrong %d; geomean speed-up %.2f; 5x or more: %d; below 0.9x: %d\n",
  length(gains), sum(is.na(gains)), exp(mean(log(right))), sum(right >= 5), sum(right < 0.9)
))
quit(status = as.integer(anyNA(gains)))
