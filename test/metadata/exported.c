// What is exported, once each, and what is not.
// RUN: %rcc %s -o %t.bc
// RUN: %rcc dump %t.bc | FileCheck %s --match-full-lines --implicit-check-not={{.+}}
// CHECK: format 2
// CHECK: pragma version(1)
#pragma rcc version(1)

// CHECK: variable tentative: int
int tentative;
int tentative;
// CHECK: constant limit: double
// CHECK-NEXT: value 1
extern const double limit;
const double limit = 1;
static int private_variable;
extern int elsewhere;

// CHECK: function declared_first(in: int) -> int
int declared_first(int);
int declared_first(int in) { return in + private_variable; }
static void private_function(void) {}
inline void inline_only(void) {}
void only_declared(void);

// CHECK: foreach shared(uniform table: const double *, coordinate x: rcc_index) -> double
double RCC_KERNEL shared(RCC_UNIFORM const double *table, rcc_index x) { return table[x]; }
// Only an rcc_index is a coordinate.
// CHECK: foreach named_x(input x: double) -> double
double RCC_KERNEL named_x(double x) { return x; }
static double RCC_KERNEL private_kernel(double in) { return in; }

static void merge(double *sum, const double *other) { *sum += *other; }
static void add_scaled(double *sum, double in, RCC_UNIFORM double k) { *sum += k * in; }
static void add_entry(double *sum, RCC_UNIFORM const double *table, rcc_index x) {
  *sum += table[x];
}
// CHECK: reduce scaled(input in: double, uniform k: double) -> double
#pragma rcc reduce(scaled) accumulator(add_scaled) combiner(merge)
// CHECK: reduce takes_a_pointer(uniform table: const double *, coordinate x: rcc_index) -> double
#pragma rcc reduce(takes_a_pointer) accumulator(add_entry) combiner(merge)
static void add_checked(double *sum, double in, rcc_context context) { *sum += in; }
// CHECK: reduce takes_a_context(input in: double, context context: rcc_context) -> double
#pragma rcc reduce(takes_a_context) accumulator(add_checked) combiner(merge)
#pragma rcc reduce(private_reduction) static accumulator(add_scaled) combiner(merge)
