// RUN: %refuse
#pragma rcc version(1)
static void merge(double *sum, const double *other) { *sum += *other; }

#pragma rcc reduce(defined_later) accumulator(add)
static void add(double *sum, double in) { *sum += in; }

// CHECK: :[[@LINE+1]]:41: error: accumulator 'absent' must be a static function defined in this file
#pragma rcc reduce(unknown) accumulator(absent)
void visible(double *sum, double in) { *sum += in; }
// CHECK: :[[@LINE+1]]:42: error: accumulator 'visible' must be a static function
#pragma rcc reduce(external) accumulator(visible)
static void declared(double *sum, const double *other);
// CHECK: :[[@LINE+1]]:56: error: combiner 'declared' must be a static function
#pragma rcc reduce(bodiless) accumulator(add) combiner(declared)

// CHECK: :[[@LINE+1]]:12: error: accumulator 'returns' must return void and first take a pointer to a complete, non-const type
static int returns(double *sum, double in) { return 0; }
// CHECK: :[[@LINE+1]]:20: note: in reduction 'a', declared here
#pragma rcc reduce(a) accumulator(returns)
// CHECK: :[[@LINE+1]]:13: error: accumulator 'by_value' must return void
static void by_value(double sum, double in) {}
// CHECK: :[[@LINE+1]]:20: note: in reduction 'b'
#pragma rcc reduce(b) accumulator(by_value)
// CHECK: :[[@LINE+1]]:13: error: accumulator 'read_only' must return void
static void read_only(const double *sum, double in) {}
// CHECK: :[[@LINE+1]]:20: note: in reduction 'c'
#pragma rcc reduce(c) accumulator(read_only)
// CHECK: :[[@LINE+1]]:13: error: accumulator 'opaque' must return void
static void opaque(void *sum, double in) {}
// CHECK: :[[@LINE+1]]:20: note: in reduction 'd'
#pragma rcc reduce(d) accumulator(opaque)

static void add_position(double *sum, rcc_index x) { *sum += x; }
#pragma rcc reduce(positions) accumulator(add_position) combiner(merge)
// CHECK: :[[@LINE+1]]:13: error: accumulator 'add_uniform' needs an input or a coordinate
static void add_uniform(double *sum, RCC_UNIFORM double k) { *sum += k; }
// CHECK: :[[@LINE+1]]:20: note: in reduction 'e'
#pragma rcc reduce(e) accumulator(add_uniform) combiner(merge)

// An accumulator's parameters follow a kernel's rules.
// CHECK: :[[@LINE+1]]:46: error: input 'in' must be a number
static void add_pointer(double *sum, double *in) {}
#pragma rcc reduce(f) accumulator(add_pointer) combiner(merge)

static void add_int(double *sum, int in) { *sum += in; }
#pragma rcc reduce(with_combiner) accumulator(add_int) combiner(merge)
// CHECK: :[[@LINE+1]]:20: error: reduction 'g' needs a combiner, because its accumulator does not take exactly one input of type 'double'
#pragma rcc reduce(g) accumulator(add_int)
static void add_product(double *sum, double left, double right) { *sum += left * right; }
// CHECK: :[[@LINE+1]]:20: error: reduction 'h' needs a combiner
#pragma rcc reduce(h) accumulator(add_product)

// A broken reduction is not reported again where it is launched.
void launch(rcc_index n, double *out, const double *in) { rcc_reduce(unknown, n, out, in); }
