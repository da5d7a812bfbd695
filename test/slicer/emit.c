// What --emit=c shows, and that it compiles again to the same text.
// RUN: %rcc --emit=c %s -o %t.c
// RUN: grep -v '^// [CR]' %t.c | FileCheck %s
// RUN: %rcc -Wall -Wextra -Werror --emit=c %t.c | diff %t.c -
// RUN: %rcc --emit=c -fslice-axes=xzy %s | grep -v '^// [CR]' | FileCheck %s --check-prefix=AXES
// RUN: %rcc --emit=c -fno-slice %s | diff %s -
#pragma rcc version(1)

// CHECK:      RCC_INLINE void axpy_body(rcc_index i, double *y, double a, const double *x) {
// CHECK-NEXT:   y[i] += a * x[i];
// CHECK-NEXT: }
// CHECK-NEXT: RCC_UNCHECKED static void RCC_KERNEL axpy_kernel(RCC_UNIFORM double *restrict y_,
// CHECK:      /// Adds a multiple of x to y.
// CHECK-NEXT: void axpy(
// CHECK:        if (i_count > 0 && 4.0 * i_count >= 131072.0
// CHECK-NEXT:       && rcc_are_apart(1, rcc_bytes(y, rcc_scaled(8, rcc_below(i_count)), 8),
// CHECK:            && rcc_foreach(axpy_kernel,
// CHECK:        } else {
// CHECK-NEXT:     #pragma rcc slice(off)
// CHECK-NEXT:     for (rcc_index i = 0; i < n; i++)
int before;

/// Adds a multiple of x to y.
void axpy(rcc_index n, double y[n], const double x[n], double a) {
  for (rcc_index i = 0; i < n; i++)
    y[i] += a * x[i];
}

// CHECK:      partial->found++; // One more.
// CHECK:      count_body(partial, rcc_int_counter(y), rcc_int_counter(1 + x * 2), m_length1, m, wanted);
// CHECK:      #pragma rcc reduce(count_reduction) static initializer(count_start)
// CHECK:      rcc_grid2(j_count, i_count)
// CHECK:      found += reduced.found;
// AXES:       count_body(partial, rcc_int_counter(x), rcc_int_counter(1 + y * 2), m_length1, m, wanted);
// AXES:       rcc_grid2(i_count, j_count)
int count(int rows, int columns, const int m[rows][columns], int wanted) {
  int found = 0;
  for (int i = 0; i < rows; i++)
    for (int j = 1; j < columns; j += 2) {
      if (m[i][j] != wanted)
        continue;
      found++; // One more.
    }
  return found;
}
