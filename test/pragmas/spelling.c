// RUN: %refuse
#pragma rcc version(1)
static void add(double *sum, double in) { *sum += in; }
static void merge(double *sum, const double *other) { *sum += *other; }

#pragma rcc reduce(plain) accumulator(add)
#pragma rcc reduce(any_order) combiner(merge) accumulator(add)

// CHECK: :[[@LINE+1]]:13: error: unknown rcc pragma; expected 'version', 'reduce', 'precision'
#pragma rcc scan(running)
// CHECK: :[[@LINE+1]]:12: error: unknown rcc pragma
#pragma rcc

// CHECK: :[[@LINE+1]]:21: error: malformed pragma; write 'version(number)'
#pragma rcc version(one)
// CHECK: :[[@LINE+1]]:20: error: malformed pragma; write 'reduce(name)'
#pragma rcc reduce bare accumulator(add)
// CHECK: :[[@LINE+1]]:45: error: malformed pragma; write 'accumulator(name)'
#pragma rcc reduce(unclosed) accumulator(add
// CHECK: :[[@LINE+1]]:39: error: malformed pragma; write 'accumulator(name)'
#pragma rcc reduce(empty) accumulator()

// CHECK: :[[@LINE+1]]:23: error: malformed pragma; write 'precision(full|relaxed)'
#pragma rcc precision(loose)
// CHECK: :[[@LINE+1]]:19: error: malformed pragma; write 'slice(on|off|reassociate)'
#pragma rcc slice(maybe)
#pragma rcc slice(off)
// CHECK: :[[@LINE+1]]:21: error: malformed pragma; write 'license("text")'
#pragma rcc license(MIT)
#pragma rcc license("MIT")

#pragma rcc reduce(hidden) static accumulator(add)
// CHECK: :[[@LINE+1]]:34: error: clause 'static' is given twice
#pragma rcc reduce(twice) static static accumulator(add)
// CHECK: :[[@LINE+1]]:46: error: unknown clause; expected 'initializer', 'accumulator', 'combiner', 'outconverter', 'halter' or 'static'
#pragma rcc reduce(unknown) accumulator(add) finalizer(merge)
// CHECK: :[[@LINE+1]]:47: error: clause 'accumulator' is given twice
#pragma rcc reduce(repeated) accumulator(add) accumulator(add)
// CHECK: :[[@LINE+1]]:20: error: reduction 'lacking' needs an 'accumulator(function)' clause
#pragma rcc reduce(lacking) combiner(merge)

// CHECK: :[[@LINE+1]]:20: error: there is already a reduction named 'plain'
#pragma rcc reduce(plain) accumulator(add)
// CHECK: :[[@LINE+1]]:20: error: there is already a declaration named 'merge'
#pragma rcc reduce(merge) accumulator(add)
