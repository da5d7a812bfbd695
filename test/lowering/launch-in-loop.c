// A short launch inside a loop bypasses the runtime.
// RUN: %rcc --emit=llvm %s -o - | FileCheck %s
#pragma rcc version(1)

static double RCC_KERNEL halve(double in) { return in / 2; }

// The limit starts at 0, outside the loop, and the runtime updates it.
// CHECK-LABEL: define {{.*}} @repeat(
// CHECK:       [[LIMIT:%[0-9]+]] = alloca i64
// CHECK-NEXT:  store i64 0, ptr [[LIMIT]]
// CHECK:       phi i32
// CHECK:       [[LATEST:%[0-9]+]] = load i64, ptr [[LIMIT]]
// CHECK-NEXT:  [[IS_SHORT:%[0-9]+]] = icmp sle i64 %0, [[LATEST]]
// CHECK-NEXT:  br i1 [[IS_SHORT]], label %[[#SHORT:]], label %[[#LONG:]]
// CHECK:       {{^}}[[#SHORT]]:
// CHECK-NOT:   call i32
// CHECK:       fdiv double
// CHECK:       {{^}}[[#LONG]]:
// CHECK:       call i32 @rcc_run_foreach(ptr @halve.expand, ptr %{{[0-9]+}}, i64 %0, ptr [[LIMIT]])
void repeat(rcc_index n, double *values) {
  for (int i = 0; i < 10; i++)
    rcc_foreach(halve, n, values, values);
}

// CHECK-LABEL: define {{.*}} @after_loop(
// CHECK-NOT:   {{fdiv|halve.range}}
// CHECK:       call i32 @rcc_run_foreach(
void after_loop(rcc_index n, double *values) {
  for (int i = 0; i < 10; i++)
    values[i] = i;
  rcc_foreach(halve, n, values, values);
}

static double RCC_KERNEL shrink(double in) {
  while (in > 1)
    in /= 2;
  return in;
}

// A kernel with a loop of its own is called, not copied.
// CHECK-LABEL: define {{.*}} @repeat_long(
// CHECK:       call i32 @shrink.range(i64 0, i64 %0, ptr %1, ptr %1)
// CHECK:       call i32 @rcc_run_foreach(ptr @shrink.expand,
void repeat_long(rcc_index n, double *values) {
  for (int i = 0; i < 10; i++)
    rcc_foreach(shrink, n, values, values);
}

static void add(double *sum, double in) { *sum += in; }
#pragma rcc reduce(total) accumulator(add)

// A reduction's limit is fixed, so that timing cannot change its rounding.
// CHECK-LABEL: define {{.*}} @repeat_total(
// CHECK:       call void @total.initialize(
// CHECK-NEXT:  icmp sle i64 %0, 64
// CHECK:       fadd double
// CHECK:       call i32 @rcc_run_reduce(ptr @total.reducer,
void repeat_total(rcc_index n, double *values) {
  for (int i = 0; i < 10; i++)
    rcc_reduce(total, n, &values[i], values);
}
