# Like expect_fast(), on the best device, which must run every loop but `on_cpu` of them. The result
# is the last call's explanation.
expect_on_device <- function(f, ..., on_cpu = 0L, device = "opencl") {
  g <- jit(f, strict = TRUE, device = device)
  problems <- unlist(lapply(list(...), function(args) differences(f, g, args, tolerance = 1e-10)))
  rows <- jit_explain(g)
  left <- rows[rows$device == "cpu" | startsWith(rows$reason, "on the CPU"), ]
  if (nrow(left) != on_cpu) problems <- c(problems, "on the CPU:", paste(left$code, left$reason))
  report(c(problems, slow_parts(g)), body(f))
  invisible(rows)
}

copies <- function(explanation) unname(attr(explanation, "transfers")["copies", ])

# Where each kernel ran in a module's latest call: "device", or why not.
places <- function(module) {
  rows <- jit_explain(module)
  stats::setNames(ifelse(nzchar(rows$reason), rows$reason, "device"), rows$kernel)
}
