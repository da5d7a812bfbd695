# RUN: %rcc --emit=c %s -o %t.c && FileCheck %s < %t.c && %rcc %t.c -o %t.bc 2>&1 | count 0

# CHECK-LABEL: #pragma rcc r_function("independent")
# CHECK:       rcc_foreach(f1_kernel_1,
independent <- function(x) {
  declare(type(x = double(n)))
  y <- numeric(length(x))
  for (i in seq_along(x)) y[i] <- x[i] * i
  y
}

# An iteration that reads what the last one wrote stays in order.
# CHECK-LABEL: #pragma rcc r_function("carried")
# CHECK:       int f2_region(
# CHECK:       for (
# CHECK-NOT:   rcc_foreach
carried <- function(x) {
  declare(type(x = double(n)))
  y <- numeric(length(x) + 1L)
  for (i in seq_along(x)) y[i + 1] <- y[i] + x[i]
  y
}

# So does a hand-written sum, whose rounding depends on the order.
# CHECK-LABEL: #pragma rcc r_function("accumulated")
# CHECK-NOT:   rcc_reduce
# CHECK:       for (
# CHECK-NOT:   rcc_reduce
accumulated <- function(x) {
  declare(type(x = double(n)))
  s <- 0
  for (value in x) s <- s + value
  s
}

# A short vector of known length needs neither a loop nor memory.
# CHECK-LABEL: #pragma rcc r_function("short")
# CHECK-NOT:   {{for \(|rcc_reserve}}
# CHECK:       #pragma rcc r_source(
short <- function(v) {
  declare(type(v = double(3)))
  v * v + 1
}
