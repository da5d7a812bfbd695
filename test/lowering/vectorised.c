// REQUIRES: x86-64
// RUN: %rcc --emit=asm %s -o - | FileCheck %s --implicit-check-not=fmadd
// RUN: %rcc --emit=asm -O0 %s -o - | FileCheck %s --check-prefix=SCALAR
// SCALAR-NOT: {{mulpd|addpd|divpd}}
// SCALAR:     mulsd
// SCALAR-NOT: {{mulpd|addpd|divpd}}
#pragma rcc version(1)

// The multiplication and the addition are each rounded, as in R.
// CHECK-LABEL: {{^}}axpy.expand:
// CHECK:       mulpd
// CHECK:       addpd
double RCC_KERNEL axpy(double a, double b, RCC_UNIFORM double k) { return k * a + b; }

// A requirement does not cost the lanes.
// CHECK-LABEL: {{^}}invert.expand:
// CHECK:       divpd
double RCC_KERNEL invert(double in, rcc_context context) {
  rcc_require(context, in != 0);
  return 1 / in;
}

// The rows of a grid are loops like any other.
// CHECK-LABEL: {{^}}ramp.grid:
// CHECK:       mulps
float RCC_KERNEL ramp(float in, rcc_index y) { return in * y; }

// Integers can be added in any order.
// CHECK-LABEL: {{^}}count.expand:
// CHECK:       paddd
static void add_int(int *sum, int in) { *sum += in; }
#pragma rcc reduce(count) accumulator(add_int)

// Doubles cannot.
// CHECK-LABEL: {{^}}total.expand:
// CHECK-NOT:   addpd
// CHECK:       addsd
// CHECK-NOT:   addpd
static void add(double *sum, double in) { *sum += in; }
#pragma rcc reduce(total) accumulator(add)
