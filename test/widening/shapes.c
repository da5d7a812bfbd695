// Uniform values stay scalar, and only an irregular address needs a gather.
// RUN: %widen -march=x86-64-v4 %s 2>&1 | FileCheck %s
#pragma rcc version(1)

#define WORK(term)                                                                                 \
  double s = 0;                                                                                    \
  for (rcc_index k = 0; k < n; k++)                                                                \
    s = 1 / (s * s + (term));                                                                      \
  return s
#define PARAMETERS RCC_UNIFORM rcc_index n, RCC_UNIFORM const double *a, rcc_index x

// CHECK-LABEL: define internal i32 @forwards.range(
// CHECK-NOT:   gather
// CHECK:       @llvm.masked.load.v16f64
// CHECK:       load double
// CHECK-NOT:   gather
// CHECK:       fdiv <16 x double>
double RCC_KERNEL forwards(PARAMETERS) { WORK(a[x + k * n] * a[k]); }

// CHECK-LABEL: define internal i32 @backwards.range(
// CHECK-NOT:   gather
// CHECK:       getelementptr i8, ptr %{{[0-9]+}}, i64 -120
// CHECK:       @llvm.masked.load.v16f64
// CHECK-NEXT:  shufflevector {{.*}} <i32 15, i32 14,
double RCC_KERNEL backwards(PARAMETERS) { WORK(a[k - x]); }

// CHECK-LABEL: define internal i32 @apart.range(
// CHECK:       @llvm.masked.gather.v16f64
double RCC_KERNEL apart(PARAMETERS) { WORK(a[k + x * n]); }

// A window that moves with the lane has the same number of rounds in each.
// CHECK-LABEL: define internal i32 @window.range(
// CHECK-NOT:   {{gather|phi <16 x i1>}}
// CHECK:       @llvm.masked.load.v16f64
// CHECK-NOT:   {{gather|phi <16 x i1>}}
double RCC_KERNEL window(PARAMETERS) {
  double s = 0;
  for (rcc_index k = x; k < x + n; k++)
    s = 1 / (s * s + a[k]);
  return s;
}

// A byte may wrap around between two lanes.
// CHECK-LABEL: define internal i32 @wraps.range(
// CHECK:       @llvm.masked.gather.v16f64
double RCC_KERNEL wraps(PARAMETERS) { WORK(a[(signed char)(x + k)]); }
