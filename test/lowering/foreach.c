// The loop around a kernel, its entry point, and a launch outside any loop.
// RUN: %rcc --emit=llvm %s -o %t.ll
// RUN: FileCheck %s --implicit-check-not=rcc_launch_ --implicit-check-not=annotation < %t.ll
#pragma rcc version(1)

double RCC_KERNEL scale(double in, RCC_UNIFORM double k) { return k * in; }

// The arguments are packed in cells, and the integer 2 becomes the uniform's double.
// CHECK-LABEL: define {{.*}} @launch(
// CHECK:       [[CELLS:%[0-9]+]] = alloca [3 x i64]
// CHECK-NOT:   br
// CHECK:       store ptr %1, ptr [[CELLS]]
// CHECK:       store ptr %2,
// CHECK:       store double 2.0
// CHECK-NEXT:  [[STATUS:%[0-9]+]] = call i32 @rcc_run_foreach(ptr @scale.expand, ptr [[CELLS]], i64 %0,
// CHECK-NEXT:  ret i32 [[STATUS]]
int launch(rcc_index n, double *out, const double *in) { return rcc_foreach(scale, n, out, in, 2); }

// The kernel is inlined, and the loop is left scalar for the loader to vectorise.
// CHECK-LABEL: define internal i32 @scale.range(i64 %0, i64 %1, ptr %2, ptr %3, double %4)
// CHECK:       [[X:%[0-9]+]] = phi i64 [ %0,
// CHECK-NEXT:  icmp slt i64 [[X]], %1
// CHECK:       [[FROM:%[0-9]+]] = getelementptr inbounds double, ptr %3, i64 [[X]]
// CHECK-NEXT:  [[IN:%[0-9]+]] = load double, ptr [[FROM]]
// CHECK-NEXT:  [[OUT:%[0-9]+]] = fmul double %4, [[IN]]
// CHECK-NEXT:  [[TO:%[0-9]+]] = getelementptr inbounds double, ptr %2, i64 [[X]]
// CHECK-NEXT:  store double [[OUT]], ptr [[TO]]
// CHECK-NEXT:  add nsw i64 [[X]], 1
// CHECK:       ret i32 0

// CHECK-LABEL: define i32 @scale.expand(ptr %0, i64 %1, i64 %2, ptr %3)
// CHECK:       [[OUTPUT:%[0-9]+]] = load ptr
// CHECK:       [[INPUT:%[0-9]+]] = load ptr
// CHECK:       [[K:%[0-9]+]] = load double
// CHECK-NEXT:  call i32 @scale.range(i64 %1, i64 %2, ptr [[OUTPUT]], ptr [[INPUT]], double [[K]])
