# The independent workloads and `heat` on a device: where they run, whether they agree with the
# interpreter, what they copy, and whether `ptxas` takes their PTX.
#
#   utils/run bench/device/workloads.R [DEVICE [SCALE]]
library(rccjit)

arguments <- c("opencl", "1")
given <- commandArgs(trailingOnly = TRUE)
arguments[seq_along(given)] <- given

assembles <- function(g) {
  if (!nzchar(Sys.which("ptxas"))) return(NA)
  writeLines(jit_inspect(g, "ptx"), file <- tempfile(fileext = ".ptx"))
  system2("ptxas", c("-arch=sm_90", file, "-o", tempfile())) == 0L
}

best_ms <- function(g, inputs) {
  min(replicate(5L, {
    start <- Sys.time()
    do.call(g, inputs)
    1000 * as.numeric(Sys.time() - start, units = "secs")
  }))
}

check <- function(folder) {
  sys.source(file.path(folder, "workload.R"), workload <- new.env())
  if (!workload$independent && basename(folder) != "heat") return(NULL)
  inputs <- workload$inputs(as.numeric(arguments[[2L]]))
  g <- jit(workload$f, strict = TRUE, device = arguments[[1L]])
  first <- system.time(actual <- do.call(g, inputs))[["elapsed"]]
  expected <- do.call(workload$f, inputs)
  rows <- jit_explain(g)
  copies <- attr(rows, "transfers")["copies", ]
  data.frame(
    workload = basename(folder),
    # The loop over time steps is the host's.
    on_device = sum(rows$device == "cpu") == !workload$independent &&
      !any(startsWith(rows$reason, "on the CPU")),
    agrees = identical(is.na(actual), is.na(expected)) &&
      all(abs(actual - expected) <= 1e-10 * pmax(abs(expected), 1), na.rm = TRUE),
    ptxas = assembles(g), copies_in = copies[[1L]], copies_out = copies[[2L]], first_s = first,
    device_ms = best_ms(g, inputs), cpu_ms = best_ms(jit(workload$f, when = "now"), inputs)
  )
}

table <- do.call(rbind, lapply(list.dirs("bench/workloads", recursive = FALSE), check))
print(table, digits = 3L, row.names = FALSE)
quit(status = !all(table$on_device, table$agrees, table$ptxas, na.rm = TRUE))
