# How much a fused expression adds to peak memory, beside the interpreter. Needs Linux's /proc.

Sys.setenv(RCC_CACHE_MB = 0)

peak_mb <- function() {
  line <- grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)
  as.numeric(gsub("[^0-9]", "", line)) / 1024
}

report <- function(label, h, x) {
  before <- peak_mb()
  seconds <- system.time(value <- h(0.5, x, 0.25))[["elapsed"]]
  cat(sprintf("%-12s %7.1f MB more at the peak, %.2f s\n", label, peak_mb() - before, seconds))
  value
}

f <- function(a, x, b) sum(exp(a * x + b))
g <- rccjit::jit(f, strict = TRUE)
invisible(g(0.5, runif(1000), 0.25))
x <- runif(1e8)

# The peak never falls, so the smaller one goes first.
compiled <- report("rcc", g, x)
stopifnot(all.equal(compiled, report("interpreter", f, x), tolerance = 1e-13))
