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

load_workload <- function(file) {
  work <- new.env()
  sys.source(file, work)
  work
}

# The scale at which R would take about ten seconds, or the largest at which the inputs are modest.
long_scale <- function(file, small = 0.1) {
  work <- load_workload(file)
  inputs <- work$inputs(small)
  do.call(work$f, inputs)
  scale <- small * 10000 / milliseconds(do.call(work$f, inputs))
  min(scale, small * 500e6 / as.numeric(utils::object.size(inputs)))
}

# `jit()` and the first call, less a later call.
first_call <- function(file, scale, form) {
  work <- load_workload(file)
  inputs <- work$inputs(as.numeric(scale))
  helper <- work$f
  caller <- as.function(c(formals(helper), as.call(lapply(c("helper", names(inputs)), as.name))))
  loadNamespace("rccjit")
  gc()
  first <- milliseconds({
    g <- switch(form, now = rccjit::jit(helper, when = "now"), hot = rccjit::jit(helper),
                helper = rccjit::jit(caller))
    do.call(g, inputs)
  })
  first - min(replicate(3, milliseconds(do.call(g, inputs))))
}

in_fresh_process <- function(file, scale, form, cache = tempfile()) {
  as.numeric(system2(
    file.path(R.home("bin"), "Rscript"), shQuote(c(script, "--child", file, scale, form)),
    stdout = TRUE, env = c("RCC_CACHE_MB=", paste0("R_USER_CACHE_DIR=", shQuote(cache)))
  ))
}

first_calls <- function(file) {
  cache <- tempfile()
  scale <- long_scale(file)
  c(now_ms = in_fresh_process(file, 0.05, "now", cache),
    from_cache_ms = in_fresh_process(file, 0.05, "now", cache),
    long_ms = in_fresh_process(file, scale, "hot"),
    long_in_helper_ms = in_fresh_process(file, scale, "helper"))
}

# In microseconds, for a body that jit() has seen and for new ones.
jit_overhead <- function(count = 2000) {
  make <- function(k) eval(bquote(function(x) for (v in x) if (v > .(k)) return(v)))
  time_of <- function(functions) 1000 * milliseconds(lapply(functions, rccjit::jit)) / count
  rccjit::jit(make(0))
  c(time_of(rep(list(make(0)), count)), time_of(lapply(seq_len(count), make)))
}

call_overhead <- function(when, calls = 20000) {
  Sys.setenv(RCC_CACHE_MB = 0)
  f <- function(x) x + 1
  repeated <- compiler::cmpfun(function(h) for (i in seq_len(calls)) h(0.5))
  pair <- c(compiler::cmpfun(f), rccjit::jit(f, when = when))
  times <- replicate(30, vapply(pair, function(h) milliseconds(repeated(h)), 0))
  1000 * diff(apply(times, 1L, min)) / calls
}

if (identical(arguments[1], "--child")) {
  cat(first_call(arguments[[2]], arguments[[3]], arguments[[4]]))
} else {
  folder <- c(arguments, file.path(dirname(script), "workloads"))[[1]]
  files <- Sys.glob(file.path(folder, "*", "workload.R"))
  times <- t(vapply(stats::setNames(files, basename(dirname(files))), first_calls, numeric(4)))
  print(round(rbind(times, median = apply(times, 2, stats::median)), 1))
  cat(sprintf("A call of function(x) x + 1, %s: %.2f us more than interpreted\n",
              c("left to R", "compiled"), vapply(c("hot", "now"), call_overhead, 0)), sep = "")
  cat(sprintf("jit() of a %s body: %.0f us\n", c("known", "new"), jit_overhead()), sep = "")
}
