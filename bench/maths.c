// The reference for maths.R: the C library's long double routines, which have 11 bits to spare.
#pragma rcc version(1)
#include <math.h>

static long double reference(int which, long double x, long double y) {
  switch (which) {
  case 0:
    return expl(x);
  case 1:
    return logl(x);
  case 2:
    return sinl(x);
  case 3:
    return cosl(x);
  case 4:
    return powl(x, y);
  case 5:
    return erfcl(-x / sqrtl(2)) / 2;
  default:
    return expl(-x * x / 2) / sqrtl(2 * acosl(-1));
  }
}

/// How far `value` is from function number `which` of `a` and `b`.
double RCC_KERNEL gap(double value, double a, double b, RCC_UNIFORM int which) {
  return (double)fabsl(value - reference(which, a, b));
}
