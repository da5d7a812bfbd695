// What is refused, and which loop of a nest gets the lanes.
// RUN: %decide %s 2>&1 | FileCheck %s --implicit-check-not=remark
// RUN: not %rcc --emit=asm -march=abacus %s -o %t.s 2>&1 | FileCheck %s --check-prefix=CPU
// CPU: error: {{.*}}'abacus' is not a CPU of x86_64
#pragma rcc version(1)

static double settle(double s) {
  while (s > 1)
    s = (s * s + 1) * (s + 2) * (s - 0.5) * 0.001;
  return s;
}

// LLVM's vectoriser does this one, so the pass says nothing.
double RCC_KERNEL plain(double in) { return 2 * in; }

// CHECK-DAG: remark: {{.*}} calls.range gets 8 lanes at depth 1
double RCC_KERNEL calls(double in) { return settle(in); }

// CHECK-DAG: remark: {{.*}} unknown.range stays scalar: lanes cannot do its call
RCC_UNCHECKED void note(double);
void RCC_KERNEL unknown(double in) { note(settle(in)); }

// CHECK-DAG: remark: {{.*}} atomic.range stays scalar: lanes cannot do its atomicrmw
void RCC_KERNEL atomic(double in, RCC_UNIFORM int *count) { rcc_atomic_add(count, settle(in) > 0); }

// CHECK-DAG: remark: {{.*}} extended.range stays scalar: lanes cannot do its fpext
double RCC_KERNEL extended(double in) { return (double)((long double)settle(in) * in + 0.1L); }

// CHECK-DAG: remark: {{.*}} stack.range stays scalar: it keeps an array on the stack
double RCC_KERNEL stack(double in, int which) {
  double tried[9];
  for (int k = 0; k < 9; k++)
    tried[k] = settle(in + k);
  return tried[which];
}

// CHECK-DAG: remark: {{.*}} chained.range stays scalar: its work depends on earlier iterations
static void add(double *sum, const double *more) { *sum += *more; }
static void chain(double *sum, double in) { *sum = settle(*sum + in); }
#pragma rcc reduce(chained) accumulator(chain) combiner(add)

// CHECK-DAG: remark: {{.*}} tangled.range stays scalar: it jumps into a loop
double RCC_KERNEL tangled(double in) {
  in = settle(in);
  if (in < 0)
    goto middle;
  while (in < 100) {
    in = in * in + 2;
  middle:
    in += 3;
  }
  return in;
}

// CHECK-DAG: remark: {{.*}} scalar_calls.range stays scalar: lanes would not pay
double RCC_KERNEL scalar_calls(double in, RCC_UNIFORM int n) {
  for (int k = 0; k < n; k++)
    in = rcc_tan(in);
  return in;
}

// The lanes go to the loop that walks along memory, whether that is the outer one or the inner.
// The chain in it is long enough for four vectors.
#define NEST(subscript)                                                                            \
  for (rcc_index i = 0; i < n; i++) {                                                              \
    rcc_independent(i, 1);                                                                         \
    double s = 0;                                                                                  \
    for (rcc_index k = 0; k < n; k++)                                                              \
      s = s * s * 0.5 + in[(subscript) + k * n * n];                                               \
    out[subscript] = s;                                                                            \
  }
#define PARAMETERS                                                                                 \
  RCC_UNIFORM rcc_index n, RCC_UNIFORM const double *restrict in,                                  \
      RCC_UNIFORM double *restrict out, rcc_index x

// An exported kernel is also a function of its own, with the inner loop alone.
// CHECK-DAG: remark: {{.*}} by_column gets 16 lanes at depth 1
// CHECK-DAG: remark: {{.*}} by_column.range gets 16 lanes at depth 2
void RCC_KERNEL by_column(PARAMETERS) { NEST(i + x * n) }

// CHECK-DAG: remark: {{.*}} by_row {{gets|stays}}
// CHECK-DAG: remark: {{.*}} by_row.range gets 16 lanes at depth 1
void RCC_KERNEL by_row(PARAMETERS) { NEST(x + i * n) }
