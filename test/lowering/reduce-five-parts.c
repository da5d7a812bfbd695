// RUN: %rcc --emit=llvm %s -o - | FileCheck %s
#pragma rcc version(1)

typedef struct {
  double least;
  rcc_index at;
} best;

static void start(best *found) { *found = (best){RCC_INF, -1}; }
static void look(best *found, double in, rcc_index x) {
  if (in < found->least)
    *found = (best){in, x};
}
static void merge(best *found, const best *later) { look(found, later->least, later->at); }
static void position(rcc_index *out, const best *found) { *out = found->at; }
static rcc_bool is_unbeatable(const best *found) { return found->least == -RCC_INF; }

// CHECK: @which_min.reducer = constant { i64, ptr, ptr, ptr, ptr }
// CHECK-SAME: { i64 16, ptr @start, ptr @which_min.expand, ptr @merge, ptr @is_unbeatable }
#pragma rcc reduce(which_min) initializer(start) accumulator(look) combiner(merge) \
    outconverter(position) halter(is_unbeatable)

// CHECK-LABEL: define {{.*}} @launch(
// CHECK:       [[STATE:%[0-9]+]] = alloca [16 x i8], align 8
// CHECK-NEXT:  call void @start(ptr [[STATE]])
// CHECK:       call i32 @rcc_run_reduce(ptr @which_min.reducer, ptr %{{[0-9]+}}, i64 %0, ptr [[STATE]])
// CHECK-NEXT:  call void @which_min.convert(ptr %1, ptr [[STATE]])
void launch(rcc_index n, rcc_index *out, const double *in) { rcc_reduce(which_min, n, out, in); }

// The loop works on a copy of the accumulator, which no input can overlap.
// CHECK-LABEL: define internal i32 @which_min.range(i64 %0, i64 %1, ptr %2, ptr %3)
// CHECK:       [[COPY:%[0-9]+]] = alloca [16 x i8], align 8
// CHECK:       @llvm.memcpy{{.*}}(ptr align 8 [[COPY]], ptr align 8 %2, i64 16,
// CHECK:       fcmp olt double
// CHECK:       @llvm.memcpy{{.*}}(ptr align 8 %2, ptr align 8 [[COPY]], i64 16,

// CHECK-LABEL: define internal i32 @which_min.expand(ptr %0, i64 %1, i64 %2, ptr %3)
// CHECK:       call i32 @which_min.range(i64 %1, i64 %2, ptr %3,

// CHECK-LABEL: define void @which_min.convert(ptr %0, ptr %1)
// CHECK-NEXT:  call void @position(ptr %0, ptr %1)
