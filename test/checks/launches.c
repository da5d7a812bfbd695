// RUN: %refuse
#pragma rcc version(1)
double RCC_KERNEL scale(double in, RCC_UNIFORM double k) { return k * in; }
void RCC_KERNEL discard(double in) {}
double plain(double in) { return in; }

void launch(rcc_index n, double *out, const double *in, const int *integers, void *untyped) {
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

// A reduction may be declared after its launch.
static void add(double *sum, double in) { *sum += in; }
#pragma rcc reduce(total) accumulator(add)
