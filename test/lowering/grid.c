// RUN: %rcc --emit=llvm %s -o %t.ll
// RUN: FileCheck %s --implicit-check-not=plane.expand < %t.ll
// RUN: FileCheck %s --check-prefix=UNUSED < %t.ll
// RUN: %rcc -O0 --emit=llvm %s -o - | FileCheck %s --check-prefix=UNUSED
#pragma rcc version(1)

// A kernel that is only launched over counts has no loop over rows.
// UNUSED-NOT: line.grid
static float RCC_KERNEL line(float in) { return in; }
static float RCC_KERNEL plane(float in, rcc_index y) { return in + y; }

// CHECK-LABEL: define {{.*}} @launch(
// CHECK:       call i32 @rcc_run_foreach(ptr @line.expand,
// CHECK:       call i64 @llvm.smax.i64(i64 %0, i64 0)
// CHECK:       call i32 @rcc_run_foreach_grid(ptr @plane.grid,
void launch(rcc_index n, float *values) {
  rcc_foreach(line, n, values, values);
  rcc_foreach(plane, n, values, values);
}

// CHECK-LABEL: define internal i32 @plane.grid(
// CHECK:       call i64 @rcc_next_block(ptr [[GRID:%[0-9]+]], i32 1,
// CHECK:       [[OUT:%[0-9]+]] = getelementptr inbounds [4 x i8], ptr %{{[0-9]+}}, i64 [[ROW:%[0-9]+]]
// CHECK-NEXT:  [[IN:%[0-9]+]] = getelementptr inbounds [4 x i8], ptr %{{[0-9]+}}, i64 [[ROW]]
// CHECK-NEXT:  call i32 @plane.range(i64 %{{[0-9]+}}, i64 %{{[0-9]+}}, ptr [[OUT]], ptr [[IN]], ptr [[GRID]],
