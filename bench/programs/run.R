# R's time over that of plain jit(f), for whole programs, on one thread.
#
#   utils/run bench/programs/run.R [SET | NAME...]

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
script <- gsub("~+~", " ", script, fixed = TRUE)
arguments <- commandArgs(trailingOnly = TRUE)

# Each side has closures of its own, so that neither has the other's byte code.
load_program <- function(file) {
  sys.source(file, globalenv())
  mget(c("f", "inputs"), globalenv())
}

timed <- function(call, inputs, seed) {
  gc()
  set.seed(seed)
  start <- Sys.time()
  output <- utils::capture.output(value <- call(inputs))
  list(seconds = as.numeric(Sys.time() - start, units = "secs"), seen = list(value, output))
}

measure <- function(file) { # nolint: object_usage_linter.
  rccjit::set_threads(1L)
  warming <- load_program(file)
  inputs <- warming$inputs(1)
  do.call(warming$f, inputs) # R loads what it needs.
  plain <- load_program(file)$f
  in_r <- function(inputs) do.call(plain, inputs)
  first <- timed(in_r, inputs, 1L)
  delayedAssign("compiled", rccjit::jit(original))
  original <- load_program(file)$f # nolint: object_usage_linter.
  ratios <- vapply(1:6, function(seed) {
    expected <- if (seed == 1L) first else timed(in_r, inputs, seed)
    actual <- timed(function(inputs) do.call(get("compiled"), inputs), inputs, seed)
    if (!identical(actual$seen, expected$seen, num.eq = FALSE)) stop("The results differ.")
    expected$seconds / actual$seconds
  }, 0)
  c(stats::median(ratios[4:6]), ratios[[1L]])
}

in_fresh_process <- function(file) {
  printed <- system2(
    file.path(R.home("bin"), "Rscript"), shQuote(c(script, "--child", file)),
    stdout = TRUE, env = paste0("R_USER_CACHE_DIR=", shQuote(tempfile()))
  )
  if (!is.null(attr(printed, "status"))) stop(file, " has failed.")
  stats::setNames(as.numeric(utils::tail(printed, 2L)), c("warm", "first"))
}

if (identical(arguments[1L], "--child")) {
  # A program is given the global environment, and may use any name there.
  own <- list2env(mget(c("load_program", "timed", "measure"), globalenv()), parent = baseenv())
  for (name in names(own)) environment(own[[name]]) <- own
  cat(own$measure(arguments[[2L]]), sep = "\n")
} else {
  files <- Sys.glob(file.path(dirname(script), c("unseen", "cases"), "*.R"))
  names(files) <- sub("\\.R$", "", basename(files))
  if (length(arguments) == 0L) arguments <- "unseen"
  files <- files[names(files) %in% arguments | basename(dirname(files)) %in% arguments]
  gains <- t(vapply(files, in_fresh_process, c(0, 0)))
  print(round(rbind(
    gains, `geometric mean` = exp(colMeans(log(gains))), median = apply(gains, 2L, stats::median)
  ), 2L))
}
