// rcc_extended.h: x86's long double in integer arithmetic, for devices, which have none.
//
// R adds short sums in long double, and its rounding shows: sum(c(1e20, 1, -1e20)) is 0. So these
// round to 64 digits exactly as the hardware does, except that they have no subnormal numbers.
#pragma once

#include "rcc_scalar.h"

/// Copies of these at each use would take a device's compiler seconds.
#define RCC_OUTLINE static __attribute__((noinline, unused))

typedef __UINT64_TYPE__ rcc_digits;

/// `unit * digits * 2^(exponent - 63)`, where `unit` is 1 or -1 and the top digit is set. A zero,
/// an infinity or a NaN has no digits and is `unit` itself, so doubles do the arithmetic on those.
typedef struct rcc_extended {
  double unit;
  rcc_digits digits;
  int exponent;
} rcc_extended;

RCC_INLINE rcc_extended rcc_extended_special(double x) { return (rcc_extended){x, 0, 0}; }

/// Rounds to even. `rest` holds the digits below `digits`, and its last is set if any later one is.
RCC_OUTLINE rcc_extended rcc_extended_pack(double unit, rcc_digits digits, rcc_digits rest,
                                           int exponent) {
  if (digits == 0 && rest == 0)
    return rcc_extended_special(0);
  for (; digits >> 63 == 0; exponent--) {
    digits = digits << 1 | rest >> 63;
    rest <<= 1;
  }
  if (rest >> 63 && (rest << 1 || digits & 1) && ++digits == 0) {
    digits = (rcc_digits)1 << 63;
    exponent++;
  }
  return exponent > 16383    ? rcc_extended_special(unit * RCC_INF)
         : exponent < -16382 ? rcc_extended_special(unit * 0)
                             : (rcc_extended){unit, digits, exponent};
}

RCC_OUTLINE rcc_extended rcc_extended_from(double x) {
  if (x == 0 || !rcc_is_finite(x))
    return rcc_extended_special(x);
  rcc_digits bits = __builtin_bit_cast(rcc_digits, x);
  int biased = (int)(bits >> 52 & 2047);
  return rcc_extended_pack(x < 0 ? -1 : 1, (rcc_digits)(biased > 0) << 63 | bits << 12 >> 1, 0,
                           biased > 0 ? biased - 1023 : -1022);
}

RCC_OUTLINE double rcc_extended_round(rcc_extended x) {
  if (x.digits == 0)
    return x.unit;
  if (x.exponent > 1023 || x.exponent < -1075)
    return x.unit * (x.exponent > 0 ? RCC_INF : 0);
  int dropped = x.exponent < -1022 ? -1011 - x.exponent : 11;
  rcc_digits kept = x.digits >> 1 >> (dropped - 1), rest = x.digits << (64 - dropped);
  kept += rest >> 63 && (rest << 1 || kept & 1);
  // The leading digit, and a carry out of it, add to the exponent.
  rcc_digits biased = x.exponent < -1022 ? 0 : x.exponent + 1022;
  return x.unit * __builtin_bit_cast(double, (biased << 52) + kept);
}

RCC_INLINE rcc_extended rcc_extended_negate(rcc_extended x) {
  x.unit = -x.unit;
  return x;
}

RCC_OUTLINE rcc_extended rcc_extended_add(rcc_extended a, rcc_extended b) {
  if (a.digits == 0 || b.digits == 0)
    return a.digits && b.unit == 0   ? a
           : b.digits && a.unit == 0 ? b
                                     : rcc_extended_special(a.unit + b.unit);
  rcc_bool is_first = a.exponent > b.exponent || (a.exponent == b.exponent && a.digits >= b.digits);
  rcc_extended large = is_first ? a : b, small = is_first ? b : a;
  int shift = large.exponent - small.exponent;
  if (shift > 66)
    return large;
  rcc_digits high = shift < 64 ? small.digits >> shift : 0;
  rcc_digits low = shift == 0 ? 0
                   : shift <= 64
                       ? small.digits << (64 - shift)
                       : small.digits >> (shift - 64) | (small.digits << (128 - shift) != 0);
  if (a.unit != b.unit)
    return rcc_extended_pack(large.unit, large.digits - high - (low != 0), -low, large.exponent);
  high += large.digits;
  if (high >= large.digits)
    return rcc_extended_pack(large.unit, high, low, large.exponent);
  return rcc_extended_pack(large.unit, (rcc_digits)1 << 63 | high >> 1,
                           high << 63 | low >> 1 | (low & 1), large.exponent + 1);
}

RCC_INLINE rcc_extended rcc_extended_subtract(rcc_extended a, rcc_extended b) {
  return rcc_extended_add(a, rcc_extended_negate(b));
}

RCC_OUTLINE rcc_extended rcc_extended_multiply(rcc_extended a, rcc_extended b) {
  if (a.digits == 0 || b.digits == 0)
    return rcc_extended_special(a.unit * b.unit);
  rcc_digits a1 = a.digits >> 32, a0 = (unsigned)a.digits;
  rcc_digits b1 = b.digits >> 32, b0 = (unsigned)b.digits;
  rcc_digits first = a1 * b0 + (a0 * b0 >> 32), second = a0 * b1 + (unsigned)first;
  return rcc_extended_pack(a.unit * b.unit, a1 * b1 + (first >> 32) + (second >> 32),
                           a.digits * b.digits, a.exponent + b.exponent + 1);
}

RCC_OUTLINE rcc_extended rcc_extended_divide(rcc_extended a, rcc_extended b) {
  if (a.digits == 0 || b.digits == 0)
    return rcc_extended_special(a.unit / b.unit);
  rcc_digits high = 0, low = 0, left = a.digits, carry = 0;
  for (int digit = 0; digit < 67; digit++) {
    rcc_bool fits = carry || left >= b.digits;
    left -= fits ? b.digits : 0;
    high = high << 1 | low >> 2;
    low = (low << 1 | fits) & 7;
    carry = left >> 63;
    left <<= 1;
  }
  return rcc_extended_pack(a.unit * b.unit, high, low << 61 | (left || carry),
                           a.exponent - b.exponent);
}

/// A double that compares with 0 as `a` does with `b`.
RCC_INLINE double rcc_extended_compare(rcc_extended a, rcc_extended b) {
  return a.digits == 0 && b.digits == 0 && a.unit == b.unit ? 0 : rcc_extended_subtract(a, b).unit;
}
