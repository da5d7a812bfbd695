# Times the loops of slice.c unsliced, sliced on one thread, and sliced on several.
#
#   utils/run bench/slice.R [THREADS]

Sys.setenv(RCC_CACHE_MB = 0)
threads <- as.integer(c(commandArgs(trailingOnly = TRUE), 2)[[1]])
script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
source_file <- file.path(dirname(gsub("~+~", " ", script, fixed = TRUE)), "slice.c")

serial_file <- tempfile(fileext = ".c")
writeLines(c("#pragma rcc slice(off)", readLines(source_file)), serial_file)
sliced <- rccjit::load_module(source_file)
versions <- list(
  unsliced = list(module = rccjit::load_module(serial_file), threads = 1),
  one_thread = list(module = sliced, threads = 1),
  threaded = list(module = sliced, threads = threads)
)

points <- qnorm(ppoints(5000))
workloads <- list(
  escape_times = function(m) m$escape_times(matrix(0L, 400, 600), 1000),
  density = function(m) m$density(points, points, 0.2),
  longest_collatz = function(m) m$longest_collatz(1e6)
)

# The versions take turns, so that a busy spell does not fall on one of them alone.
best_times <- function(workload) {
  wanted <- workload(versions$unsliced$module)
  seconds <- replicate(7, vapply(versions, function(version) {
    rccjit::set_threads(version$threads)
    taken <- system.time(result <- workload(version$module))[["elapsed"]]
    stopifnot(identical(result, wanted))
    taken
  }, double(1)))
  1000 * apply(seconds, 1, min)
}

ms <- as.data.frame(t(vapply(workloads, best_times, double(length(versions)))))
cat(sprintf("Milliseconds, best of 7; `threaded` has %d threads.\n", threads))
ms$over_one_thread <- ms$one_thread / ms$threaded
ms$over_unsliced <- ms$unsliced / ms$threaded
print(round(ms, 2))
