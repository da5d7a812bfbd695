// OpenCL C has what the kernels reach, with an address space for each pointer.
// RUN: %rcc --emit=opencl %s -o %t.cl && FileCheck %s < %t.cl --implicit-check-not=unreached
// RUN: clang -x cl -cl-std=CL1.2 -fsyntax-only -w --target=spir64 %t.cl
#pragma rcc version(1)
#include <stdlib.h>

// CHECK: // rcc device program 2
// CHECK-NEXT: // kernel scale doubles int64 | out=written in=read row=read *gain=8 &table=read
// CHECK-NEXT: // kernel tally int64 atomics | in=read &counts=written
// CHECK-NEXT: // kernel widen halves int64 | out=written in=read
// CHECK-NEXT: // host deep it calls `fib`, which is recursive
// CHECK-NEXT: // host draw it calls `rand`, which a device lacks
// CHECK-NEXT: // host either it has a pointer that leads now to a local array and now to a shared one
// CHECK-NEXT: // host tight it uses `packed`, whose layout would differ on a device
// CHECK-NEXT: // host remember it both reads `gain` and changes it
// CHECK-NEXT: // kernel total reduces=8 int64 loops | in=read
// CHECK: #pragma OPENCL FP_CONTRACT OFF

double gain = 2, table[4], unreached_variable;
double unreached_function(double x) { return x; }

// CHECK: static double first_(__global const double *local_) {
// CHECK: static double first_2(const double *local_) {
// CHECK: static double first_3(__constant const double *local_) {
// CHECK: __constant const double weights_[2] = {0.5, 1.5};
static double first(const double *local) { return local[0]; }

// CHECK: static double scale_(double in, __global const double *row, double gain_, __global double (*table_)[4]) {
// CHECK: return gain_ * (*table_)[1] * sum;
double RCC_KERNEL scale(double in, RCC_UNIFORM const double *row) {
  static const double weights[] = {0.5, 1.5};
  double own[] = {in}, sum = first(row);
  sum += first(own);
  sum += first(weights) + first(&(double){3});
  return gain * table[1] * sum;
}

// CHECK: atomic_add(&(*counts_)[in & 3], 1);
int counts[4];
void RCC_KERNEL tally(int in) { rcc_atomic_add(&counts[in & 3], 1); }

// CHECK: #ifdef cl_khr_fp16
// CHECK-NEXT: static float widen_(half in) {
float RCC_KERNEL widen(rcc_half in) { return in; }

static int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
int RCC_KERNEL deep(int in) { return fib(in); }
int RCC_KERNEL draw(int in) { return in + rand(); }
double RCC_KERNEL either(double in, RCC_UNIFORM const double *row) { return *(in > 0 ? &in : row); }
typedef struct __attribute__((packed)) { char tag; int number; } packed;
static int RCC_KERNEL tight(packed in) { return in.number; }
void RCC_KERNEL remember(double in) { if (in > gain) gain = in; }

// CHECK: __kernel void rcc_run_total(
// CHECK: barrier(CLK_LOCAL_MEM_FENCE);
// CHECK: __kernel void rcc_finish_total(
static void add(long *sum, long in) { *sum += in; }
#pragma rcc reduce(total) accumulator(add)
