# The fixed costs: of each workload's first call in a fresh process, and of any call.
#
#   utils/run bench/latency.R [DIRECTORY OF WORKLOADS]

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
script <- gsub("~+~", " ", script, fixed = TRUE)
arguments <- commandArgs(trailingOnly = TRUE)

milliseconds <- function(code) {
  start <- Sys.time()
  force(code)
  1000 * (as.numeric(Sys.time()) - as.numeric(start))
}

# `jit()` and the first call, less a later call. The inputs are small, so that noise is too.
first_call <- function(file) {
  work <- new.env()
  sys.source(file, work)
  inputs <- work$inputs(0.05)
  loadNamespace("rccjit")
  gc()
  first <- milliseconds(do.call(g <- rccjit::jit(work$f, strict = TRUE), inputs))
  first - milliseconds(do.call(g, inputs))
}

in_fresh_process <- function(file, cache) {
  as.numeric(system2(
    file.path(R.home("bin"), "Rscript"), shQuote(c(script, "--child", file)), stdout = TRUE,
    env = c("RCC_CACHE_MB=", paste0("R_USER_CACHE_DIR=", shQuote(cache)))
  ))
}

call_overhead <- function(calls = 20000) {
  Sys.setenv(RCC_CACHE_MB = 0)
  f <- function(x) x + 1
  repeated <- compiler::cmpfun(function(h) for (i in seq_len(calls)) h(0.5))
  pair <- c(compiler::cmpfun(f), rccjit::jit(f))
  times <- replicate(30, vapply(pair, function(h) milliseconds(repeated(h)), 0))
  1000 * diff(apply(times, 1L, min)) / calls
}

if (identical(arguments[1], "--child")) {
  cat(first_call(arguments[[2]]))
} else {
  folder <- c(arguments, file.path(dirname(script), "workloads"))[[1]]
  files <- Sys.glob(file.path(folder, "*", "workload.R"))
  times <- t(vapply(stats::setNames(files, basename(dirname(files))), function(file) {
    cache <- tempfile()
    c(compiling_ms = in_fresh_process(file, cache), from_cache_ms = in_fresh_process(file, cache))
  }, numeric(2)))
  print(round(rbind(times, median = apply(times, 2, stats::median)), 1))
  cat(sprintf("A call of function(x) x + 1: %.2f us more than interpreted\n", call_overhead()))
}
