// RUN: %rcc --emit=llvm %s -o - | FileCheck %s --implicit-check-not='alloca [1024'
#pragma rcc version(1)

typedef int histogram[256];
static void add(histogram *counts, unsigned char in) { (*counts)[in]++; }
static void merge(histogram *counts, const histogram *other) {
  for (int i = 0; i < 256; i++)
    (*counts)[i] += (*other)[i];
}
#pragma rcc reduce(tally) static accumulator(add) combiner(merge)

// Neither the launch nor the loop has a copy on the stack.
// CHECK: call i32 @rcc_run_large_reduce(ptr @tally.grid, ptr %{{[0-9]+}}, ptr %{{[0-9]+}}, ptr %1, ptr null)
// CHECK: define internal i32 @tally.range(i64 %0, i64 %1, ptr noalias %2, ptr %3)
void launch(rcc_index n, histogram *out, const unsigned char *in) { rcc_reduce(tally, n, out, in); }
