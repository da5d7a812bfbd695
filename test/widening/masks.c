// Nothing that could trap is done for an inactive lane.
// RUN: %widen %s 2>&1 | FileCheck %s
#pragma rcc version(1)

RCC_INLINE double settle(double s) {
  while (s > 1)
    s = (s * s + 1) * (s + 2) * (s - 0.5) * 0.001;
  return s;
}

// CHECK-LABEL: define internal i32 @divide.range(
// CHECK:       [[SAFE:%[0-9]+]] = select <8 x i1> %{{.*}}, <8 x i32> %{{.*}}, <8 x i32> splat (i32 1)
// CHECK-NEXT:  sdiv <8 x i32> {{.*}}, [[SAFE]]
double RCC_KERNEL divide(double in, int by) { return settle(by != 0 ? 1000 / by : in); }

// Without a fast gather, inactive lanes read a spare place on the stack.
// CHECK-LABEL: define internal i32 @look_up.range(
// CHECK:       alloca double
// CHECK:       [[FROM:%[0-9]+]] = select <8 x i1> %{{.*}}, <8 x ptr>
// CHECK-NEXT:  @llvm.masked.gather.v8f64.v8p0(<8 x ptr> {{.*}}[[FROM]], <8 x i1> splat (i1 true)
double RCC_KERNEL look_up(int key, RCC_UNIFORM const double *table) {
  return settle(key >= 0 ? table[key] : 2);
}

// The pointer may be null if no element is negative, so the load is skipped unless some lane is.
// CHECK-LABEL: define internal i32 @fall_back.range(
// CHECK:       fcmp olt <8 x double>
// CHECK:       [[BITS:%[0-9]+]] = bitcast <8 x i1> %{{.*}} to i8
// CHECK-NEXT:  [[NONE:%[0-9]+]] = icmp eq i8 [[BITS]], 0
// CHECK-NEXT:  br i1 [[NONE]], label %{{.*}}, label %[[SOME:[a-z0-9]+]]
// CHECK:       {{^}}[[SOME]]:
// CHECK-NEXT:  load double, ptr %4
double RCC_KERNEL fall_back(double in, RCC_UNIFORM const double *instead) {
  return settle(in < 0 ? *instead : in);
}

// A scalar function is called for the active lanes, and one with a vector form for all.
// CHECK-LABEL: define internal i32 @call.range(
// CHECK-DAG:   call <4 x double> @rcc_simd_exp_x4(
// CHECK-DAG:   call i8 @llvm.cttz.i8(
double RCC_KERNEL call(double in) {
  double s = settle(settle(rcc_simd_exp(in, 0)) + 5);
  return s > 0.5 ? rcc_tan(s) : s;
}
