// rcc_complex.h: R's rules for one complex number.
//
// R multiplies and divides as C does, so infinite parts get C's treatment. The functions of the C
// library may yield NaN where R would warn or give NA; compiled code guards against that.
#pragma once

#include "rcc_maths.h"
#include "rcc_region.h"

#define RCC_NA_COMPLEX rcc_complex_of(RCC_NA_REAL, RCC_NA_REAL)

RCC_INLINE rcc_complex rcc_complex_of(double re, double im) {
  rcc_complex z = {re, im};
  return z;
}

RCC_INLINE double rcc_real_part(rcc_complex z) { return z.re; }
RCC_INLINE double rcc_imaginary_part(rcc_complex z) { return z.im; }

RCC_EXTERN rcc_complex rcc_careful_product(rcc_complex a, rcc_complex b) RCC_CONST;
RCC_EXTERN rcc_complex rcc_complex_quotient(rcc_complex a, rcc_complex b) RCC_CONST;
RCC_EXTERN rcc_complex rcc_complex_power(rcc_complex a, rcc_complex b) RCC_CONST;
RCC_EXTERN rcc_complex rcc_complex_exp(rcc_complex z) RCC_CONST;
RCC_EXTERN rcc_complex rcc_complex_log(rcc_complex z) RCC_CONST;
RCC_EXTERN rcc_complex rcc_complex_sqrt(rcc_complex z) RCC_CONST;
RCC_EXTERN rcc_complex rcc_complex_sin(rcc_complex z) RCC_CONST;
RCC_EXTERN rcc_complex rcc_complex_cos(rcc_complex z) RCC_CONST;
RCC_EXTERN double rcc_modulus(rcc_complex z) RCC_CONST;

RCC_INLINE rcc_complex rcc_complex_product(rcc_complex a, rcc_complex b) {
  rcc_complex z = {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  return RCC_UNLIKELY(rcc_is_nan(z.re) && rcc_is_nan(z.im)) ? rcc_careful_product(a, b) : z;
}

/// R takes whole powers up to this by repeated squaring.
enum { RCC_LARGEST_WHOLE_POWER = 65536 };

RCC_INLINE rcc_complex rcc_whole_power(rcc_complex z, rcc_index power) {
  const rcc_complex one = {1, 0};
  if (power != 0 && RCC_UNLIKELY(z.re == 0 && z.im == 0))
    return rcc_complex_of(power > 0 ? 0 : RCC_INF, 0);
  rcc_index bits = power < 0 ? -power : power;
  rcc_complex result = bits == 1 ? z : one;
  for (bits = bits == 1 ? 0 : bits; bits > 0; bits /= 2) {
    result = bits % 2 ? rcc_complex_product(result, z) : result;
    z = bits > 1 ? rcc_complex_product(z, z) : z;
  }
  return power < 0 ? rcc_complex_quotient(one, result) : result;
}

/// A number that compares with `bound` as the modulus of `z` does. It seldom needs the root.
RCC_INLINE double rcc_modulus_against(rcc_complex z, double bound) {
  double square = z.re * z.re + z.im * z.im, limit = bound * bound;
  rcc_bool is_tame = bound > 1e-100 && bound < 1e100;
  if (RCC_LIKELY(is_tame && __builtin_fabs(square - limit) > 1e-9 * limit))
    return square < limit ? 0 : RCC_INF;
  return rcc_modulus(z);
}
