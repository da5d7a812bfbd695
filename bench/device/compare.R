# Generated kernels against hand-written OpenCL, on the same device and in the same process.
#
#   utils/run bench/device/compare.R [DEVICE]
#
# Each time is of a whole call from R, copies included, and is the least of 15. The two alternate,
# and the hand-written kernel gets the best of three group sizes.
library(rccjit)

device <- c(commandArgs(trailingOnly = TRUE), "opencl")[[1L]]
device <- attr(to_device(0, device), "device")

host <- tempfile(fileext = ".c")
stopifnot(file.copy("bench/device/handwritten.c", host))
system2(file.path(R.home("bin"), "R"), c("CMD", "SHLIB", host), stdout = FALSE,
        env = "PKG_LIBS=-l:libOpenCL.so.1")
routines <- dyn.load(sub("[.]c$", ".so", host))
kernels <- paste(readLines("bench/device/handwritten.cl"), collapse = "\n")
invisible(.Call(routines$build, kernels, match(device, devices()$id)))

# For each workload: the type of its result, the kernel's arguments, its extent, and the steps.
launches <- list(
  blackscholes = function(spot, ...) {
    list(0, list(spot, ..., length(spot)), c(length(spot), 1L), 1L)
  },
  mandelbrot = function(xs, ys, max_iter) {
    list(0L, list(xs, ys, as.integer(max_iter), length(xs)), lengths(list(xs, ys)), 1L)
  },
  heat = function(u, alpha, steps) list(0, list(u, alpha, nrow(u), ncol(u)), dim(u), steps)
)

milliseconds <- function(work) {
  start <- Sys.time()
  work()
  1000 * as.numeric(Sys.time() - start, units = "secs")
}

compare <- function(name) {
  sys.source(file.path("bench/workloads", name, "workload.R"), workload <- new.env())
  inputs <- workload$inputs()
  g <- jit(workload$f, strict = TRUE, device = device)
  plan <- do.call(launches[[name]], inputs)
  runs <- c(function() do.call(g, inputs), lapply(c(16L, 64L, 256L), function(group) {
    function() .Call(routines$launch, name, plan[[1L]], plan[[2L]], plan[[3L]], group, plan[[4L]])
  }))
  results <- lapply(runs, function(run) as.vector(run()))
  # A fused multiply-add changes a few escape times.
  stopifnot(mean(abs(results[[1L]] - results[[2L]]) > 1e-9) < 1e-3)
  stopifnot(device %in% jit_explain(g)$device)
  times <- apply(replicate(15L, vapply(runs, milliseconds, 0)), 1L, min)
  data.frame(workload = name, rcc_ms = times[[1L]], hand_ms = min(times[-1L]),
             ratio = times[[1L]] / min(times[-1L]))
}

cat(devices()$name[devices()$id == device], "\n")
print(do.call(rbind, lapply(names(launches), compare)), digits = 3L, row.names = FALSE)
