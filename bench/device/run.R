# The device workloads, beside rcc on all cores and beside hand-written OpenCL and CUDA.
#
#   utils/run bench/device/run.R [DEVICE [SCALE]]
#
# Each time is of a whole call from R, copies included, and is the least of 7. The contenders take
# turns, and a hand-written kernel gets the best of three group sizes. Every result is checked
# against the interpreter's. The sizes grow with the device's compute units, unless SCALE is given.
library(rccjit)

given <- commandArgs(trailingOnly = TRUE)
device <- attr(to_device(0, c(given, "opencl")[[1L]]), "device")
number <- match(device, devices()$id)

# ---- The hand-written kernels

folder <- tempfile()
dir.create(folder)
stopifnot(file.copy(list.files("bench/device", "^handwritten", full.names = TRUE), folder))
in_folder <- function(name) file.path(folder, name)

opencl <- local({
  system2(file.path(R.home("bin"), "R"), c("CMD", "SHLIB", shQuote(in_folder("handwritten.c"))),
          stdout = FALSE, env = "PKG_LIBS=-l:libOpenCL.so.1")
  dyn.load(in_folder("handwritten.so"))
})
units <- .Call(opencl$build, paste(readLines(in_folder("handwritten.cl")), collapse = "\n"), number)

cuda <- if (nzchar(Sys.which("nvcc"))) {
  flags <- c("-O3", "-shared", "-Xcompiler=-fPIC", "-diag-suppress=161", "-arch=sm_75", "-I",
             R.home("include"), in_folder("handwritten.cu"), "-o", in_folder("cuda.so"))
  stopifnot(system2("nvcc", shQuote(flags)) == 0L)
  routines <- dyn.load(in_folder("cuda.so"))
  if (.Call(routines$has_device)) routines
}

plan <- function(arguments, extent, like = double(prod(extent)), steps = 1L, finish = identity) {
  list(arguments = arguments, extent = c(extent, 1L)[1:2], like = like, steps = steps,
       finish = finish)
}

plans <- list(
  apply_rows = function(x) plan(list(x, nrow(x), ncol(x)), nrow(x)),
  blackscholes = function(spot, ...) plan(list(spot, ..., length(spot)), length(spot)),
  distances = function(a, b) plan(list(a, b, nrow(a), nrow(b), ncol(a)), c(nrow(a), nrow(b))),
  heat = function(u, alpha, steps) plan(list(u, alpha, nrow(u), ncol(u)), dim(u), steps = steps),
  loglik = function(y, ...) plan(list(..., y, length(y)), 1024L * units, finish = sum),
  mandelbrot = function(xs, ys, max_iter) {
    plan(list(xs, ys, as.integer(max_iter), length(xs)), lengths(list(xs, ys)),
         integer(length(xs) * length(ys)))
  },
  nbody = function(pos, ...) plan(list(pos, ..., nrow(pos)), nrow(pos), pos),
  rollmean = function(x, width) plan(list(x, as.integer(width), length(x)), length(x))
)

by_hand <- function(routines, name, how) {
  lapply(if (!is.null(routines)) c(16L, 64L, 256L), function(group) {
    function() {
      how$finish(.Call(routines$launch, name, how$like, how$arguments, how$extent, group,
                       how$steps))
    }
  })
}

# ---- Measuring

scale <- if (length(given) > 1L) as.numeric(given[[2L]]) else min(max(units / 2, 1), 100)

inputs_for <- function(name, workload) {
  if (name != "heat") return(workload$inputs(scale))
  inputs <- workload$inputs() # Its own scale adds steps, which fill nothing.
  inputs$u <- array(inputs$u, round(dim(inputs$u) * sqrt(scale)))
  inputs
}

share_wrong <- function(actual, expected) {
  stopifnot(length(actual) == length(expected))
  is_near <- abs(c(actual) - expected) <= 1e-10 * pmax(abs(expected), 1)
  1 - mean(is_near %in% TRUE | is.na(c(actual)) & is.na(expected))
}

assembles <- function(g) {
  writeLines(jit_inspect(g, "ptx"), file <- tempfile(fileext = ".ptx"))
  system2("ptxas", c("-arch=sm_90", shQuote(file), "-o", shQuote(tempfile()))) == 0L
}

milliseconds <- function(work) {
  start <- Sys.time()
  work()
  1000 * as.numeric(Sys.time() - start, units = "secs")
}

measure <- function(name) {
  sys.source(file.path("bench/workloads", name, "workload.R"), workload <- new.env())
  inputs <- inputs_for(name, workload)
  how <- do.call(plans[[name]], inputs)
  g <- jit(workload$f, strict = TRUE, device = device)
  on_cpu <- jit(workload$f, strict = TRUE, math = "accurate")
  runs <- list(device = list(function() do.call(g, inputs)),
               cpu = list(function() do.call(on_cpu, inputs)),
               opencl = by_hand(opencl, name, how), cuda = by_hand(cuda, name, how))
  who <- factor(rep(names(runs), lengths(runs)), names(runs))
  runs <- unlist(runs)

  expected <- c(do.call(workload$f, inputs))
  wrong <- vapply(runs, function(run) share_wrong(run(), expected), 0)
  # A fused multiply-add changes a few escape times.
  allowed <- ifelse(name == "mandelbrot" & who %in% c("opencl", "cuda"), 1e-3, 0)
  rows <- jit_explain(g)
  ms <- tapply(apply(replicate(7L, vapply(runs, milliseconds, 0)), 1L, min), who, min)
  data.frame(
    workload = name, as.list(ms), to_hand = ms[["device"]] / min(ms[3:4], na.rm = TRUE),
    agree = all(wrong <= allowed),
    # The loop over time steps is the host's.
    on_device = sum(rows$device == "cpu") == !workload$independent &&
      !any(startsWith(rows$reason, "on the CPU")),
    ptxas = if (nzchar(Sys.which("ptxas"))) assembles(g) else NA
  )
}

cat(sprintf("%s, %d compute units, scale %g. Times are in ms.\n", devices()$name[[number]], units,
            scale))
if (is.null(cuda)) cat("CUDA is left out: it needs nvcc and an NVIDIA GPU.\n")
table <- do.call(rbind, lapply(names(plans), measure))
print(table, digits = 3L, row.names = FALSE)
quit(status = !all(table$agree, table$on_device, table$ptxas, na.rm = TRUE))
