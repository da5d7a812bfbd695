// RUN: %rcc --emit=llvm %s -o - | FileCheck %s
#pragma rcc version(1)

// No output and no input; `restrict` carries over to the loop, and only where it was written.
// CHECK-LABEL: @copy.range(i64 %0, i64 %1, ptr noalias %2, ptr %3)
// CHECK:       [[X:%[0-9]+]] = phi i64
// CHECK:       getelementptr inbounds double, ptr %3, i64 [[X]]
void RCC_KERNEL copy(RCC_UNIFORM double *restrict to, RCC_UNIFORM const double *from, rcc_index x) {
  to[x] = from[x];
}

// A bool is a bit in a register and a byte in memory.
// CHECK-LABEL: @negate.range(
// CHECK:       load i8
// CHECK:       store i8
rcc_bool RCC_KERNEL negate(rcc_bool in) { return !in; }

// The context is the loop's own, and its flag is the loop's result.
// CHECK-LABEL: @checked.range(i64 %0, i64 %1, ptr %2)
// CHECK-NEXT:  [[CONTEXT:%[0-9]+]] = alloca { i32, [3 x i64] }
// CHECK-NEXT:  store i32 0, ptr [[CONTEXT]]
// CHECK:       [[FLAG:%[0-9]+]] = or i32
// CHECK-NEXT:  store i32 [[FLAG]], ptr [[CONTEXT]]
// CHECK:       [[STATUS:%[0-9]+]] = load i32, ptr [[CONTEXT]]
// CHECK-NEXT:  ret i32 [[STATUS]]
void RCC_KERNEL checked(double in, rcc_context context) { rcc_require(context, in > 0); }

// CHECK-LABEL: @apart.range(
// CHECK:       call double @apart(
__attribute__((noinline)) double RCC_KERNEL apart(double in) { return in; }

// CHECK-LABEL: define internal i32 @private.expand(
static double RCC_KERNEL private(double in) { return in; }
void launch(rcc_index n, double *values) { rcc_foreach(private, n, values, values); }
