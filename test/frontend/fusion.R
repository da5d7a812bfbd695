# RUN: %rcc --emit=c %s -o %t.c && FileCheck %s < %t.c && %rcc %t.c -o %t.bc 2>&1 | count 0

# Two statements of vector arithmetic are one kernel, with one allocation.
# CHECK-LABEL: #pragma rcc r_function("scaled")
# CHECK:       static void RCC_KERNEL f1_kernel_1(
# CHECK-NOT:   RCC_KERNEL
# CHECK:       int f1_region(
# CHECK:       rcc_reserve(
# CHECK-NOT:   rcc_reserve(
# CHECK:       rcc_foreach(f1_kernel_1,
scaled <- function(x, a) {
  declare(type(x = double(n)), type(a = double(1)))
  shifted <- x + 1
  a * shifted
}

# A maximum over an expression is a reduction, with none.
# CHECK-LABEL: #pragma rcc r_function("largest")
# CHECK:       #pragma rcc reduce(f2_reduction_1) static
# CHECK-NOT:   rcc_reserve(
# CHECK:       rcc_reduce(f2_reduction_1,
largest <- function(x) {
  declare(type(x = double(NA)))
  max(abs(x - 1))
}
