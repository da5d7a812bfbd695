// rcc_device_maths.h: R's functions of doubles, by way of OpenCL's.
//
// NA comes back unchanged, whatever the device's library would make of it. Arguments for which R
// has special rules, or more care, are left to the host.
#pragma once

#include "rcc_complex.h"
#include "rcc_device_task.h"

#define RCC_DEVICE_MATHS(name)                                                                     \
  RCC_INLINE double rcc_device_##name(double x) { return rcc_is_nan(x) ? x : __builtin_##name(x); }

#define RCC_DEVICE_SIMD(name)                                                                      \
  RCC_DEVICE_MATHS(name)                                                                           \
  RCC_INLINE double rcc_device_simd_##name(double x, double exact) {                               \
    (void)exact;                                                                                   \
    return rcc_device_##name(x);                                                                   \
  }

RCC_DEVICE_SIMD(exp)
RCC_DEVICE_SIMD(log)
RCC_DEVICE_SIMD(sin)
RCC_DEVICE_SIMD(cos)
RCC_DEVICE_MATHS(expm1)
RCC_DEVICE_MATHS(log1p)
RCC_DEVICE_MATHS(log2)
RCC_DEVICE_MATHS(log10)
RCC_DEVICE_MATHS(tan)
RCC_DEVICE_MATHS(asin)
RCC_DEVICE_MATHS(acos)
RCC_DEVICE_MATHS(atan)
RCC_DEVICE_MATHS(sinh)
RCC_DEVICE_MATHS(cosh)
RCC_DEVICE_MATHS(tanh)
RCC_DEVICE_MATHS(asinh)
RCC_DEVICE_MATHS(acosh)
RCC_DEVICE_MATHS(atanh)
RCC_DEVICE_MATHS(lgamma)

#undef RCC_DEVICE_SIMD
#undef RCC_DEVICE_MATHS

RCC_INLINE double rcc_device_atan2(double y, double x) { return __builtin_atan2(y, x); }

/// A factorial that a double holds is exact.
RCC_INLINE double rcc_device_gamma(double x) {
  if (x > 23 || __builtin_floor(x) != x)
    return rcc_is_nan(x) ? x : __builtin_tgamma(x);
  double product = 1;
  while (--x > 1)
    product *= x;
  return product;
}

/// So are powers of two, and of whole numbers while the device's error is below a half.
RCC_INLINE double rcc_device_power(double x, double y) {
  if (x == 1 || y == 0)
    return 1;
  if (__builtin_isunordered(x, y))
    return rcc_is_nan(x) ? x : y;
  if (x == 0)
    return y > 0 ? 0 : RCC_INF;
  if (y == 2)
    return x * x;
  if (x < 0 && (rcc_is_infinite(x) || rcc_is_infinite(y)))
    return rcc_device_leave_to_host();
  const rcc_index bits = __builtin_bit_cast(rcc_index, x), exponent = bits >> 52;
  if (exponent > 0 && exponent < 2047 && bits == exponent << 52 && __builtin_fabs(y) < 4096 &&
      __builtin_floor(y) == y)
    return __builtin_ldexp(1.0, (int)(exponent - 1023) * (int)y);
  double power = __builtin_pow(x, y);
  return y > 0 && rcc_both_whole(x, y) && __builtin_fabs(power) < 0x1p47 ? rcc_round(power) : power;
}

RCC_INLINE double rcc_device_simd_power(double x, double y, double exact) {
  (void)exact;
  return rcc_device_power(x, y);
}

RCC_INLINE double rcc_device_simd_raise(double x, double y, double exact) {
  return rcc_device_simd_power(x, y, exact);
}

// ---- %% and %/% of fractions, in long double as in runtime/Numerics.cpp

RCC_INLINE long double rcc_device_residue(double a, double b) {
  return a - __builtin_floor(a / b) * (long double)b;
}

RCC_INLINE double rcc_device_floor_of(long double quotient) {
  double near = __builtin_floor((double)quotient);
  return near > quotient ? near - 1 : near;
}

RCC_INLINE double rcc_device_fractional_modulo(double a, double b) {
  long double left = rcc_device_residue(a, b);
  return rcc_is_nan(a) ? a : (double)(left - rcc_device_floor_of(left / b) * (long double)b);
}

RCC_INLINE double rcc_device_fractional_quotient(double a, double b) {
  double quotient = a / b;
  if (rcc_is_nan(a))
    return a;
  if (__builtin_fabs(quotient) < 1)
    return quotient < 0 || (a != 0 && (a < 0) != (b < 0)) ? -1 : 0;
  return __builtin_floor(quotient) + rcc_device_floor_of(rcc_device_residue(a, b) / b);
}

// ---- Distributions

RCC_INLINE rcc_bool rcc_device_is_proper(double location, double scale) {
  return rcc_is_finite(location) && rcc_is_finite(scale) && scale > 0;
}

RCC_INLINE double rcc_device_simd_pnorm(double z, double exact) {
  (void)exact;
  return rcc_is_nan(z) ? z : 0.5 * __builtin_erfc(-0.70710678118654752 * z);
}

RCC_INLINE double rcc_device_pnorm(double x, double mean, double sd, int lower, int as_log) {
  double z = lower ? (x - mean) / sd : (mean - x) / sd;
  if (!rcc_device_is_proper(mean, sd) || (as_log && z < -37))
    return rcc_device_leave_to_host();
  double tail = rcc_device_simd_pnorm(as_log && z > 0 ? -z : z, 0);
  return !as_log ? tail : z > 0 ? __builtin_log1p(-tail) : __builtin_log(tail);
}

RCC_INLINE double rcc_device_dnorm(double x, double mean, double sd, int as_log) {
  if (!rcc_device_is_proper(mean, sd))
    return rcc_device_leave_to_host();
  double z = (x - mean) / sd;
  return as_log ? rcc_simd_log_dnorm(x, mean, sd, __builtin_log(sd))
                : 0.39894228040143268 * __builtin_exp(-0.5 * z * z) / sd;
}

RCC_INLINE double rcc_device_simd_dnorm(double x, double mean, double sd, double exact) {
  (void)exact;
  return rcc_device_dnorm(x, mean, sd, 0);
}

RCC_INLINE double rcc_device_plogis(double x, double location, double scale, int lower,
                                    int as_log) {
  if (!rcc_device_is_proper(location, scale))
    return rcc_device_leave_to_host();
  double z = lower ? (x - location) / scale : (location - x) / scale;
  return as_log ? (z < 0 ? z : 0) - __builtin_log1p(__builtin_exp(-__builtin_fabs(z)))
                : 1 / (1 + __builtin_exp(-z));
}

// ---- Complex numbers

RCC_INLINE double rcc_device_modulus(rcc_complex z) {
  return __builtin_isunordered(z.re, z.im) ? rcc_device_leave_to_host()
                                           : __builtin_hypot(z.re, z.im);
}

RCC_INLINE rcc_complex rcc_device_careful_product(rcc_complex a, rcc_complex b) {
  (void)b;
  rcc_device_leave_to_host();
  return a;
}

/// Smith's method, for operands of a size at which it neither overflows nor underflows.
RCC_INLINE rcc_complex rcc_device_complex_quotient(rcc_complex a, rcc_complex b) {
  double above = __builtin_fabs(a.re) + __builtin_fabs(a.im);
  double below = __builtin_fabs(b.re) + __builtin_fabs(b.im);
  if (!(above < 1e100 && below < 1e100 && below > 1e-100))
    rcc_device_leave_to_host();
  if (__builtin_fabs(b.re) < __builtin_fabs(b.im)) {
    a = rcc_complex_of(a.im, -a.re);
    b = rcc_complex_of(b.im, -b.re);
  }
  double ratio = b.im / b.re, scale = b.re + b.im * ratio;
  return rcc_complex_of((a.re + a.im * ratio) / scale, (a.im - a.re * ratio) / scale);
}
