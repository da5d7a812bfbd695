// Rare paths are left to the scalar loop, as long as the iterations can be run again.
// RUN: %widen %s 2>&1 | FileCheck %s
#pragma rcc version(1)

// A poll serves all lanes, and does not stop them.
// CHECK-LABEL: define internal {{.*}}i32 @rerun.range(
// CHECK-NOT:   x x86_fp80>
// CHECK:       @llvm.masked.load
// CHECK:       fcmp {{ord|uno}} <8 x double>
// CHECK:       icmp ne i8
// CHECK-NEXT:  br i1 {{.*}} !prof
// CHECK:       load atomic volatile i32, ptr @rcc_attention monotonic
// CHECK-NOT:   x x86_fp80>
void RCC_KERNEL rerun(RCC_UNIFORM const double *restrict in, RCC_UNIFORM double *restrict out,
                      rcc_context context, rcc_index x) {
  double s = out[x] = in[x];
  while (s > 1) {
    RCC_ABANDON_UNLESS(rcc_may_continue());
    s = (s * s + 1) * (s + 2) * (s - 0.5) * 0.001;
    RCC_ABANDON_UNLESS(!rcc_is_nan(s));
  }
  if (RCC_UNLIKELY(s < -5))
    s = (double)((long double)s * s / 3);
  out[x] = s;
}

// What an inner loop is sure to meet now and then would have nearly every group run again.
// CHECK-LABEL: define internal {{.*}}i32 @recurring.range(
// CHECK-NOT:   <8 x double>
// CHECK:       {{^}}}
void RCC_KERNEL recurring(RCC_UNIFORM double *restrict out, RCC_UNIFORM rcc_index n, rcc_index x) {
  double s = (double)x;
  for (rcc_index k = 0; k < n; k++) {
    s = (s * s + 1) * (s + 2) * (s - 0.5) * 0.001;
    if (RCC_SELDOM(s < -5))
      s = (double)((long double)s * s / 3);
  }
  out[x] = s;
}

// This one has changed its input by then, so the guard is a branch like any other.
// CHECK-LABEL: define internal i32 @update.range(
// CHECK:       fcmp {{ord|uno}} <8 x double>
// CHECK-NOT:   !prof
// CHECK:       {{^}}}
void RCC_KERNEL update(RCC_UNIFORM double *values, rcc_context context, rcc_index x) {
  double s = values[x] += 1;
  while (s > 1) {
    s = (s * s + 1) * (s + 2) * (s - 0.5) * 0.001;
    RCC_ABANDON_UNLESS(!rcc_is_nan(s));
  }
  values[x] = s;
}

// A sum keeps its order: the lanes' results are added one at a time.
// CHECK-LABEL: define internal i32 @total.range(
// CHECK:       fmul <8 x double>
// CHECK:       [[TERM:%[0-9]+]] = extractelement <8 x double>
// CHECK-NEXT:  fadd double {{.*}}[[TERM]]
static void add(double *sum, const double *more) { *sum += *more; }
static void add_settled(double *sum, double s, rcc_context context) {
  while (s > 1) {
    s = (s * s + 1) * (s + 2) * (s - 0.5) * 0.001;
    rcc_require(context, s < 1e9);
  }
  *sum += s;
}
#pragma rcc reduce(total) accumulator(add_settled) combiner(add)
