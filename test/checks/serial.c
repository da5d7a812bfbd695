// A kernel that writes to static storage, or calls what may use R, is made serial.
// RUN: %rcc --emit=llvm -o %t.ll %s 2>&1 | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
// RUN: FileCheck %s --check-prefix=IR --implicit-check-not=safe.serial < %t.ll
// RUN: %rcc --emit=none -Wno-rcc-kernel %s 2>&1 | count 0
#pragma rcc version(1)
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <Rinternals.h>

int seen, table[8], *bound;
static struct { int count; int *cell; } state;
static rcc_doubles kept;

// IR: @direct.serial = constant i8 1
// CHECK: :[[@LINE+1]]:40: warning: 'direct' runs serially, because it may write to 'seen', which its elements share; make the update atomic, or use a reduction or the output, or mark the kernel RCC_UNCHECKED if it is safe [-Wrcc-kernel]
int RCC_KERNEL direct(int in) { return seen += 1; }
// CHECK: :[[@LINE+1]]:{{.*}} warning: 'local' runs serially, because it may write to 'calls'
int RCC_KERNEL local(int in) { static int calls; return calls++; }
// CHECK: :[[@LINE+1]]:{{.*}} warning: 'by_thread' {{.*}} write to 'calls'
int RCC_KERNEL by_thread(int in) { static _Thread_local int calls; return ++calls; }
// CHECK: :[[@LINE+1]]:{{.*}} warning: 'element' {{.*}} write to 'table'
void RCC_KERNEL element(int in) { table[in & 7]++; }
// CHECK: :[[@LINE+1]]:{{.*}} warning: 'member' {{.*}} write to 'state'
void RCC_KERNEL member(int in) { state.count = in; }

// ---- Through pointers and callees

// CHECK: :[[@LINE+1]]:{{.*}} warning: 'loaded' {{.*}} write to 'bound'
void RCC_KERNEL loaded(int in) { bound[in] += 1; }
// CHECK: :[[@LINE+1]]:{{.*}} warning: 'handle' {{.*}} write to 'kept'
void RCC_KERNEL handle(int in) { kept->data[0] += in; }
// CHECK: :[[@LINE+1]]:{{.*}} warning: 'aliased' {{.*}} write to 'table'
void RCC_KERNEL aliased(int in) { int own, *p = &own, *q; q = table + 1; p = in ? p : q; *p = 1; }
// CHECK: :[[@LINE+1]]:{{.*}} warning: 'copied' {{.*}} write to 'state'
void RCC_KERNEL copied(int in) { __typeof__(state) copy = state; *copy.cell = in; }
// CHECK: :[[@LINE+1]]:{{.*}} warning: 'as_number' {{.*}} write to 'seen'
void RCC_KERNEL as_number(int in) { long address = (long)&seen; *(int *)address += in; }
// CHECK: :[[@LINE+1]]:{{.*}} warning: 'library' {{.*}} write to 'seen'
void RCC_KERNEL library(int in) { memcpy(&seen, &in, sizeof in); }

// CHECK: :[[@LINE+1]]:{{.*}} warning: 'passed' {{.*}} write to 'seen'
static void bump(int *count) { *count += 1; }
static int *counter(void) { return &seen; }
void RCC_KERNEL passed(int in) { bump(counter()); }

// CHECK: :[[@LINE+1]]:{{.*}} warning: 'handed_back' runs serially, because it stores a pointer into 'seen'
static void find(int **out) { *out = &seen; }
void RCC_KERNEL handed_back(int in) { int *p; find(&p); *p += in; }

// CHECK: :[[@LINE+1]]:{{.*}} warning: 'uniform' {{.*}} write to 'seen'
static void RCC_KERNEL uniform(RCC_UNIFORM int *count, rcc_index x) { *count += 1; }
static void launch_with(int *count) { rcc_foreach(uniform, 9, count); }
void launch(void) { launch_with(&seen); }

// CHECK: :[[@LINE+1]]:{{.*}} warning: 'outer' {{.*}} write to 'table'
RCC_UNCHECKED void RCC_KERNEL unchecked_safe(rcc_index x) { table[x] += 1; }
void RCC_KERNEL outer(int in) { rcc_foreach(unchecked_safe, 8); }

// ---- Calls

// CHECK: :[[@LINE+1]]:{{.*}} warning: 'maths' runs serially, because it calls 'rcc_choose', which is R's
double RCC_KERNEL maths(double in) { return rcc_choose(in, 2.5); }
// CHECK: :[[@LINE+1]]:{{.*}} warning: 'api' runs serially, because it calls 'REAL', which may use R or keep state
static double first(SEXP vector) { return REAL(vector)[0]; }
double RCC_KERNEL api(double in) { return first(R_NilValue); }
// CHECK: :[[@LINE+1]]:{{.*}} warning: 'stateful' {{.*}} calls 'rand'
int RCC_KERNEL stateful(int in) { return rand(); }
static int (*chosen)(int);
// CHECK: :[[@LINE+1]]:{{.*}} warning: 'indirect' {{.*}} calls a function pointer
int RCC_KERNEL indirect(int in) { return chosen(in); }

// ---- These stay parallel.

static _Atomic int hits;
static const int limits[] = {1, 2};
RCC_UNCHECKED double vouched_for(double *);
static int sum_of(const int *items) { return items[0] + items[1]; }

int RCC_KERNEL atomic_safe(int in) { return hits++ + rcc_atomic_add(&seen, 1); }
int RCC_KERNEL reading_safe(int in) {
  int own[2], *from = table, *to = own;
  memcpy(own, table, sizeof own);
  from++;
  to[from - table] = *from + state.count + bound[in];
  bump(own);
  return sum_of(table) + sum_of(limits) + sum_of(own);
}
double RCC_KERNEL library_safe(double in) {
  double *room = malloc(8), whole;
  *room = exp(in) + sin(in) + modf(in, &whole) + rcc_log(in) + vouched_for(&whole);
  free(room);
  return whole;
}
void RCC_KERNEL scatter_safe(int in, RCC_UNIFORM int *out) { out[in] = table[in]; }
void sliced(void) {
  static double squares[100000];
  for (int i = 0; i < 100000; i++)
    squares[i] = sqrt(i) + squares[i];
}

// ---- Any part of a reduction counts.

static void add(double *sum, double in) { *sum += in; }
// CHECK: :[[@LINE+1]]:{{.*}} warning: 'total' {{.*}} write to 'seen'
static void merge(double *sum, const double *later) { seen++, *sum += *later; }
#pragma rcc reduce(total) accumulator(add) combiner(merge)
#pragma rcc reduce(total_safe) accumulator(add)
