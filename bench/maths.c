// For maths.R: the C library's long double routines, which have 11 bits to spare,
// and the loops that it times.
#pragma rcc version(1)
#include <math.h>
#include <time.h>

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
  case 5:
    return powl(x, y);
  case 6:
    return erfcl(-x / sqrtl(2)) / 2;
  default:
    return expl(-x * x / 2) / sqrtl(2 * acosl(-1));
  }
}

/// How far `value` is from function number `which` of `a` and `b`.
double RCC_KERNEL gap(double value, double a, double b, RCC_UNIFORM int which) {
  return (double)fabsl(value - reference(which, a, b));
}

/// Function number `which` of every element, `passes` times. `way` is 0 for the scalar routine, 1
/// for exact lanes and 2 for accurate ones.
void sweep(rcc_index n, double out[n], const double a[n], const double b[n], int which, int way,
           int passes) {
  const double exact = way == 1;
#define CASE(number, scalar, lanes)                                                                \
  for (rcc_index i = 0; which == (number) && way == 0 && i < n; i++)                               \
    out[i] = (scalar);                                                                             \
  for (rcc_index i = 0; which == (number) && way != 0 && i < n; i++)                               \
  out[i] = (lanes)
  while (passes-- > 0) {
    CASE(0, rcc_exp(a[i]), rcc_simd_exp(a[i], exact));
    CASE(1, rcc_log(a[i]), rcc_simd_log(a[i], exact));
    CASE(2, rcc_sin(a[i]), rcc_simd_sin(a[i], exact));
    CASE(3, rcc_cos(a[i]), rcc_simd_cos(a[i], exact));
    CASE(4, rcc_power(a[i], b[i]), rcc_simd_power(a[i], b[i], exact));
    CASE(5, rcc_power(a[i], b[i]), rcc_simd_raise(a[i], b[i], exact));
    CASE(6, rcc_pnorm(a[i], 0, 1, 1, 0), rcc_simd_pnorm(a[i], exact));
    CASE(7, rcc_dnorm(a[i], 0, 1, 0), rcc_simd_dnorm(a[i], 0, 1, exact));
  }
}

double cpu_seconds(void) { return (double)clock() / CLOCKS_PER_SEC; }
