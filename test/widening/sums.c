// The multipliers find the rounding errors of a compensated sum. Other additions are left alone.
// RUN: %rcc --emit=asm -march=x86-64-v3 %s -o - | FileCheck %s
// RUN: %rcc --emit=asm -march=x86-64-v2 %s -o - | FileCheck %s --check-prefix=PLAIN
// PLAIN-NOT: fma
#pragma rcc version(1)
#pragma rcc slice(off)

// CHECK-LABEL:   {{^}}compensated:
// CHECK-COUNT-3: {{vfn?madd[0-9]+pd}}
double compensated(rcc_index n, const double *x) {
  rcc_sums sum = RCC_EMPTY_SUMS;
  for (rcc_index i = 0; i < n; i += 4)
    sum = rcc_sum_four(sum, x[i], x[i + 1], x[i + 2], x[i + 3]);
  return rcc_sum_total(rcc_sum_across(sum));
}

// CHECK-LABEL: {{^}}differences:
// CHECK-NOT:   madd
void differences(rcc_index n, double *restrict y, const double *x) {
  for (rcc_index i = 0; i < n; i++)
    y[i] = (x[i + 1] - x[i]) + (x[i + 3] - x[i + 2]);
}
