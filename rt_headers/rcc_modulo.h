// rcc_modulo.h: %% and %/% of fractions, in long double. Valid as C and as C++.
#pragma once

#include "rcc_scalar.h"

/// What is left of `a` after taking out `b` as often as their rounded quotient says.
RCC_INLINE long double rcc_residue(double a, double b) {
  return a - __builtin_floor(a / b) * (long double)b;
}

/// For a quotient below 2^52. It is several times as quick as the C library's floorl().
RCC_INLINE double rcc_extended_floor(long double quotient) {
  const double nearby = __builtin_floor((double)quotient);
  return nearby > quotient ? nearby - 1 : nearby;
}

RCC_INLINE double rcc_extended_modulo(double a, double b) {
  if (rcc_is_nan(a))
    return a;
  const long double left = rcc_residue(a, b);
  return (double)(left - rcc_extended_floor(left / b) * (long double)b);
}

RCC_INLINE double rcc_extended_quotient(double a, double b) {
  const double quotient = a / b;
  if (rcc_is_nan(a))
    return a;
  if (__builtin_fabs(quotient) < 1)
    return quotient < 0 || (a != 0 && (a < 0) != (b < 0)) ? -1 : 0;
  return __builtin_floor(quotient) + rcc_extended_floor(rcc_residue(a, b) / b);
}
