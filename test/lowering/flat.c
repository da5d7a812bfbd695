// Which functions get a flat adapter, and what it takes.
// RUN: %rcc -Wno-rcc-export --emit=llvm %s -o - | grep -v "^!" | FileCheck %s --implicit-check-not=.flat
// RUN: %rcc -g -O0 --emit=obj %s -o %t.o
#pragma rcc version(1)
typedef struct { double re, im; } pair;

double direct(double a, pair *b) { return a; }
static double private(pair a) { return a.re; }
double variadic(pair a, ...) { return private(a); }

// CHECK: define{{.*}} void @scaled.flat(ptr %0, ptr %1, i16 signext %2)
pair scaled(pair a, short k) { return (pair){k * a.re, k * a.im}; }

// CHECK: define{{.*}} double @sized.flat(i32 %0, ptr %1, ptr %2)
double sized(int n, double m[n][n], rcc_double4 v) { return m[1][1] * v.w; }

// A private kernel's adapter is inlined into its loop. The uniform is the launch's own copy.
// CHECK: define internal i32 @turn.range(i64 %0, i64 %1, ptr %2, ptr %3, ptr noalias readonly align 8 dereferenceable(16) %4)
static pair RCC_KERNEL turn(pair in, RCC_UNIFORM pair by) { return (pair){in.re * by.im, in.im}; }
void launch(rcc_index n, pair *values, pair *by) { rcc_foreach(turn, n, values, values, *by); }
