// RUN: %refuse
#pragma rcc version(1)
double RCC_KERNEL scale(double in, RCC_UNIFORM double k) { return k * in; }
void RCC_KERNEL discard(double in) {}
double plain(double in) { return in; }

static void launch(rcc_index n, double *out, const double *in, const int *integers, void *untyped) {
  rcc_foreach(scale, n, out, in, 2.0);
  // CHECK: :[[@LINE+1]]:15: error: the first argument of rcc_foreach must name an RCC_KERNEL function
  rcc_foreach(plain, n, out, in);
  double (*pointer)(double, double) = scale;
  // CHECK: :[[@LINE+1]]:15: error: the first argument of rcc_foreach must name
  rcc_foreach(pointer, n, out, in, 2.0);

  rcc_reduce(total, n, out, in);
  // CHECK: :[[@LINE+1]]:3: error: the first argument of rcc_reduce must name a '#pragma rcc reduce'
  rcc_reduce(scale, n, out, in, 2.0);

  rcc_foreach(discard, n, in);
  // CHECK: :[[@LINE+1]]:3: error: a launch of 'discard' takes 1 argument after the count, not 2
  rcc_foreach(discard, n, out, in);
  // CHECK: :[[@LINE+1]]:3: error: a launch of 'total' takes 2 arguments after the count, not 1
  rcc_reduce(total, n, in);

  rcc_foreach(scale, n, untyped, out, 2);
  // CHECK: :[[@LINE+1]]:25: error: this argument of 'scale' must have type 'double *', not 'const double *'
  rcc_foreach(scale, n, in, in, 2);
  // CHECK: :[[@LINE+1]]:30: error: this argument of 'scale' must have type 'const double *', not 'const int *'
  rcc_foreach(scale, n, out, integers, 2);
  // CHECK: :[[@LINE+1]]:30: error: this argument of 'scale' must have type 'const double *', not 'double'
  rcc_foreach(scale, n, out, 1.0, 2);
  // CHECK: :[[@LINE+1]]:34: error: this argument of 'scale' must have type 'double', not 'const double *'
  rcc_foreach(scale, n, out, in, in);
}

typedef struct { double re, im; } pair;
static void RCC_KERNEL shift(pair in, RCC_UNIFORM pair by, RCC_UNIFORM const double *weights) {}

void extents(rcc_index n, pair *in, pair by, rcc_grid grid) {
  rcc_foreach(shift, grid, in, by, 0);
  rcc_foreach(shift, 2.0, in, by, (void *)0);
  // CHECK: :[[@LINE+1]]:22: error: the second argument of a launch must be a count or an 'rcc_grid', not 'rcc_grid *'
  rcc_foreach(shift, &grid, in, by, 0);
  // CHECK: :[[@LINE+1]]:3: error: the second argument of a launch must be a count or an 'rcc_grid'{{$}}
  rcc_launch_reduce("total");
  // CHECK: :[[@LINE+1]]:29: error: this argument of 'shift' must have type 'pair', not 'pair *'
  rcc_foreach(shift, n, in, &by, 0);
  // CHECK: :[[@LINE+1]]:25: error: this argument of 'shift' must have type 'const pair *', not 'int'
  rcc_foreach(shift, n, 0, by, 0);
  // CHECK: :[[@LINE+1]]:33: error: this argument of 'shift' must have type 'const double *', not 'int'
  rcc_foreach(shift, n, in, by, 1);
}

// A reduction may be declared after its launch.
static void add(double *sum, double in) { *sum += in; }
#pragma rcc reduce(total) accumulator(add)
