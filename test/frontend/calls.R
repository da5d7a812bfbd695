# RUN: %rcc --emit=c %s -o %t.c && FileCheck %s < %t.c && %rcc %t.c -o %t.bc 2>&1 | count 0

# A function that declares nothing is a helper: it is inlined, and not exported.
# CHECK-NOT: r_function("square")
square <- function(x) x * x
offset <- 2 * pi

# CHECK:      #pragma rcc r_comment("A \042square\042, shifted\077\077/")
# CHECK-NEXT: #pragma rcc r_function("shifted.square")
# CHECK:      int f1_region(
# CHECK-NOT:  square
# CHECK:      {{^}}}

#' A "square", shifted??/
shifted.square <- function(x, times = 2) {
  declare(type(x = double(1)))
  times * square(x) + offset
}

# Recursion becomes a C function, in each export that has it.
# CHECK: static RCC_RECURSIVE {{.*}} f2_fib_1(
fib <- function(n) {
  declare(type(n = integer(1)))
  if (n < 2L) n else fib(n - 1L) + fib(n - 2L)
}

# CHECK: static RCC_RECURSIVE {{.*}} f3_fib_1(
twice_fib <- function(n) {
  declare(type(n = integer(1)))
  2 * fib(n)
}
