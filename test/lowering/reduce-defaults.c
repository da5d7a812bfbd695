// What stands in for each part that is left out.
// RUN: %rcc --emit=llvm %s -o - | FileCheck %s --implicit-check-not=total.convert
#pragma rcc version(1)

// CHECK: @total.reducer = constant { i64, ptr, ptr, ptr, ptr }
// CHECK-SAME: { i64 4, ptr @total.initialize, ptr @total.expand, ptr @total.combine, ptr null }
static void add(int *sum, int in) { *sum += in; }
#pragma rcc reduce(total) accumulator(add)

// CHECK-LABEL: define {{.*}} @launch(
// CHECK:       call void @total.initialize(ptr [[STATE:%[0-9]+]])
// CHECK:       call i32 @rcc_run_reduce(
// CHECK-NEXT:  @llvm.memcpy{{.*}}(ptr %1, ptr align 4 [[STATE]], i64 4,
void launch(rcc_index n, int *out, const int *in) { rcc_reduce(total, n, out, in); }

// CHECK-LABEL: define internal void @total.initialize(ptr %0)
// CHECK-NEXT:  @llvm.memset{{.*}}(ptr %0, i8 0, i64 4,

// CHECK-LABEL: define internal void @total.combine(ptr %0, ptr %1)
// CHECK-NEXT:  [[OTHER:%[0-9]+]] = load i32, ptr %1
// CHECK-NEXT:  [[OWN:%[0-9]+]] = load i32, ptr %0
// CHECK-NEXT:  [[SUM:%[0-9]+]] = add nsw i32 [[OWN]], [[OTHER]]
// CHECK-NEXT:  store i32 [[SUM]], ptr %0
