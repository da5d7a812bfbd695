# An R file is lowered for a device: a nest becomes one kernel over a grid.
# RUN: %rcc --emit=opencl %s -o - | FileCheck %s
# CHECK: static void f1_kernel_{{[0-9]}}({{.*}}, long x, long y) {
# CHECK-NOT: for (
# CHECK: __kernel void
table_of <- function(a, b) {
  declare(type(a = double(n)), type(b = double(m)))
  d <- matrix(0, length(a), length(b))
  for (j in seq_along(b)) for (i in seq_along(a)) d[i, j] <- a[i] * b[j]
  d
}
