// RUN: %refuse
#pragma rcc version(1)
static void add(double *sum, double in) { *sum += in; }

static void start(double *sum) { *sum = 0; }
static void merge(double *sum, const double *other) { *sum += *other; }
static void truncate(int *out, const double *sum) { *out = *sum; }
static rcc_bool is_nan(const double *sum) { return *sum != *sum; }
#pragma rcc reduce(accepted) initializer(start) accumulator(add) combiner(merge) \
    outconverter(truncate) halter(is_nan)

// CHECK: :[[@LINE+1]]:13: error: initializer 'start_int' must have type 'void (double *)'
static void start_int(int *sum) { *sum = 0; }
// CHECK: :[[@LINE+1]]:20: note: in reduction 'a', declared here
#pragma rcc reduce(a) accumulator(add) initializer(start_int)

// CHECK: :[[@LINE+1]]:13: error: combiner 'merge_mutable' must have type 'void (double *, const double *)'
static void merge_mutable(double *sum, double *other) { *sum += *other; }
// CHECK: :[[@LINE+1]]:20: note: in reduction 'b'
#pragma rcc reduce(b) accumulator(add) combiner(merge_mutable)

// CHECK: :[[@LINE+1]]:13: error: outconverter 'truncate_value' must have type 'void (int *, const double *)'
static void truncate_value(int *out, double sum) { *out = sum; }
// CHECK: :[[@LINE+1]]:20: note: in reduction 'c'
#pragma rcc reduce(c) accumulator(add) outconverter(truncate_value)

// CHECK: :[[@LINE+1]]:12: error: halter 'is_nan_int' must have type '_Bool (const double *)'
static int is_nan_int(const double *sum) { return *sum != *sum; }
// CHECK: :[[@LINE+1]]:20: note: in reduction 'd'
#pragma rcc reduce(d) accumulator(add) halter(is_nan_int)
