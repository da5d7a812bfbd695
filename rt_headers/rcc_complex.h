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

/// Whether it is zero, or so far from the ends of the doubles that no way of dividing scales it.
RCC_INLINE rcc_bool rcc_is_moderate(double part) {
  const double size = __builtin_fabs(part);
  return (size == 0) | ((size > 0x1p-200) & (size < 0x1p200));
}

/// Smith's method (1962), for an R that divides moderate numbers in that way.
RCC_INLINE rcc_complex rcc_smith_quotient(rcc_complex a, rcc_complex b) {
  const rcc_bool is_steep = __builtin_fabs(b.re) < __builtin_fabs(b.im);
  const double large = is_steep ? b.im : b.re, small = is_steep ? b.re : b.im;
  if (RCC_UNLIKELY(!(rcc_is_moderate(a.re) & rcc_is_moderate(a.im) & rcc_is_moderate(b.re) &
                     rcc_is_moderate(b.im) & (large != 0))))
    return rcc_complex_quotient(a, b);
  const double ratio = small / large, scale = small * ratio + large;
  const double re = a.re * ratio, im = a.im * ratio;
  return rcc_complex_of((is_steep ? re + a.im : im + a.re) / scale,
                        (is_steep ? im - a.re : a.im - re) / scale);
}

/// R takes whole powers up to this by repeated squaring.
enum { RCC_LARGEST_WHOLE_POWER = 65536 };

RCC_INLINE rcc_complex rcc_whole_power(rcc_complex z, rcc_index power) {
  const rcc_complex one = {1, 0};
  const rcc_bool is_zero = (power != 0) & (z.re == 0) & (z.im == 0); // As many iterations start.
  rcc_index bits = power < 0 ? -power : power;
  rcc_complex result = bits == 1 ? z : one;
  for (bits = bits == 1 ? 0 : bits; bits > 0; bits /= 2) {
    result = bits % 2 ? rcc_complex_product(result, z) : result;
    z = bits > 1 ? rcc_complex_product(z, z) : z;
  }
  result = power < 0 ? rcc_complex_quotient(one, result) : result;
  return rcc_complex_of(is_zero ? (power > 0 ? 0 : RCC_INF) : result.re, is_zero ? 0 : result.im);
}

/// A number that compares with `bound` as the modulus of `z` does. It seldom needs the root.
RCC_INLINE double rcc_modulus_against(rcc_complex z, double bound) {
  double square = z.re * z.re + z.im * z.im, limit = bound * bound;
  rcc_bool is_tame = bound > 1e-100 && bound < 1e100;
  if (RCC_LIKELY(is_tame && __builtin_fabs(square - limit) > 1e-9 * limit))
    return square < limit ? 0 : RCC_INF;
  return rcc_modulus(z);
}
