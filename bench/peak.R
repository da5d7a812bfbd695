# The peak memory of each workload at scale 10, under rcc and in C++. Needs Linux's /proc.

Sys.setenv(RCC_CACHE_MB = 0)

# The definitions of run.R, which builds the baselines and keeps them.
runner <- new.env()
here <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)[[1L]]))
for (code in utils::head(parse(file.path(here, "run.R")), -1L)) eval(code, runner)
settings <- runner$parse_options(character())
settings$toolchain <- runner$describe_toolchain()

status_mb <- function(field) {
  line <- grep(paste0("^", field), readLines("/proc/self/status"), value = TRUE)
  as.numeric(gsub("[^0-9]", "", line)) / 1024
}

# What the process holds before a call, with all code compiled, and what the call adds at its peak.
# A fixed threshold makes the C library give freed memory back, so that none is reused unseen.
measure <- function(name, side) {
  work <- new.env()
  sys.source(file.path(settings$dir, name, "workload.R"), work)
  code <- readLines(file.path(settings$dir, name, "baseline.cpp"))
  h <- switch(side, cpp = runner$build(code, name, settings)$baseline,
              rcc = rccjit::jit(work$f, strict = TRUE))
  do.call(h, work$inputs(1))
  args <- work$inputs(10)
  gc()
  before <- status_mb("VmRSS")
  writeLines("5", "/proc/self/clear_refs")
  do.call(h, args)
  cat(before, status_mb("VmHWM") - before)
}

in_new_process <- function(name, side) {
  scan(quiet = TRUE, text = system2(
    file.path(R.home("bin"), "Rscript"), shQuote(c(file.path(here, "peak.R"), name, side)),
    stdout = TRUE, env = "MALLOC_MMAP_THRESHOLD_=131072"
  ))
}

arguments <- commandArgs(trailingOnly = TRUE)
if (length(arguments) == 2L) {
  measure(arguments[[1L]], arguments[[2L]])
} else {
  cat("MB: R with the arguments, then what a call adds. The loaded compiler is left out.\n")
  cat(sprintf("%-13s %9s %7s %7s %6s\n", "workload", "before", "cpp", "rcc", "ratio"))
  for (name in list.files(settings$dir)) {
    cpp <- in_new_process(name, "cpp")
    rcc <- in_new_process(name, "rcc")
    cat(sprintf("%-13s %9.1f %7.1f %7.1f %6.2f\n", name, cpp[[1L]], cpp[[2L]], rcc[[2L]],
                (cpp[[1L]] + rcc[[2L]]) / sum(cpp)))
  }
}
