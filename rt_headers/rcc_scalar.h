// rcc_scalar.h: R's rules for one logical, integer or double.
//
// Nothing here warns or fails. Where R would, a companion predicate says so, and compiled code
// tests it in a guard. Every function is branch-free or nearly so, and defined for all inputs.
#pragma once

#include "rcc_types.h"

// ---- Missing values and conversions

RCC_INLINE rcc_bool rcc_is_nan(double x) { return __builtin_isnan(x); }
RCC_INLINE rcc_bool rcc_is_finite(double x) { return __builtin_fabs(x) < RCC_INF; }
RCC_INLINE rcc_bool rcc_is_infinite(double x) { return __builtin_fabs(x) == RCC_INF; }

/// True of NA, and not of any other NaN.
RCC_INLINE rcc_bool rcc_is_na_real(double x) {
  __UINT64_TYPE__ bits;
  __builtin_memcpy(&bits, &x, sizeof bits);
  return rcc_is_nan(x) && (bits & 0xffffffff) == 1954;
}

RCC_INLINE rcc_bool rcc_is_plain_nan(double x) { return rcc_is_nan(x) && !rcc_is_na_real(x); }

RCC_INLINE double rcc_as_double(int x) { return x == RCC_NA_INT ? RCC_NA_REAL : (double)x; }

/// Whether as.integer(x) is silent.
RCC_INLINE rcc_bool rcc_fits_integer(double x) { return !(__builtin_fabs(x) >= 2147483648.0); }

RCC_INLINE int rcc_as_integer(double x) {
  return RCC_LIKELY(__builtin_fabs(x) < 2147483648.0) ? (int)x : RCC_NA_INT;
}

/// Truncates `x`. NaN, and anything too large to be an integer, gives RCC_NA_INT.
RCC_INLINE rcc_index rcc_as_index(double x) { return rcc_as_integer(x); }

RCC_INLINE rcc_bool rcc_is_subscript(double x) { return (x >= 1) & (x <= __INT_MAX__); }

/// A whole number waits in a buffer of doubles bit for bit.
RCC_INLINE double rcc_index_as_bits(rcc_index x) {
  double bits;
  __builtin_memcpy(&bits, &x, sizeof bits);
  return bits;
}

RCC_INLINE rcc_index rcc_bits_as_index(double x) {
  rcc_index bits;
  __builtin_memcpy(&bits, &x, sizeof bits);
  return bits;
}

/// Whether match() takes two numbers for the same: NA matches NA, and NaN matches NaN.
RCC_INLINE rcc_bool rcc_matches(double a, double b) {
  return a == b || (rcc_is_nan(a) && rcc_is_nan(b) && rcc_is_na_real(a) == rcc_is_na_real(b));
}

// ---- Logic

RCC_INLINE int rcc_logical(rcc_bool value, rcc_bool missing) {
  return missing ? RCC_NA_INT : (int)value;
}

// ---- Integer arithmetic. The lowest int is NA, so reaching it is an overflow.

RCC_INLINE rcc_bool rcc_either_na(int a, int b) { return a == RCC_NA_INT || b == RCC_NA_INT; }

RCC_INLINE int rcc_negate(int a) { return (int)(0u - (unsigned)a); }
RCC_INLINE int rcc_abs(int a) { return a < 0 ? rcc_negate(a) : a; }

RCC_INLINE int rcc_add(int a, int b) {
  return RCC_UNLIKELY(rcc_either_na(a, b)) ? RCC_NA_INT : (int)((unsigned)a + (unsigned)b);
}

RCC_INLINE rcc_bool rcc_add_fits(int a, int b) {
  int sum = (int)((unsigned)a + (unsigned)b);
  return rcc_either_na(a, b) || (((a ^ sum) & (b ^ sum)) >= 0 && sum != RCC_NA_INT);
}

/// A cheaper test, for a `b` from 0 to `most`. It does not look at `b` unless `a` is near the
/// limit.
RCC_INLINE rcc_bool rcc_increase_fits(int a, int b, int most) {
  return RCC_LIKELY(a <= __INT_MAX__ - most) || a <= __INT_MAX__ - b;
}

/// Whether -2^26 <= a < 2^26, which NA is not.
RCC_INLINE rcc_bool rcc_is_small(int a) { return (unsigned)a + (1u << 26) < 1u << 27; }

RCC_INLINE int rcc_multiply(int a, int b) {
  return rcc_either_na(a, b) ? RCC_NA_INT : (int)((unsigned)a * (unsigned)b);
}

RCC_INLINE rcc_bool rcc_multiply_fits(int a, int b) {
  return rcc_either_na(a, b) || __builtin_fabs((double)a * (double)b) <= __INT_MAX__;
}

/// a %% b and a %/% b of whole numbers. R's results for b == 0 are the caller's business.
RCC_INLINE rcc_index rcc_whole_modulo(rcc_index a, rcc_index b) {
  rcc_index remainder = b == 0 || b == -1 ? 0 : a % b;
  return remainder != 0 && (remainder ^ b) < 0 ? remainder + b : remainder;
}

RCC_INLINE rcc_index rcc_whole_quotient(rcc_index a, rcc_index b) {
  if (b == 0 || b == -1)
    return (rcc_index)(0ull - (unsigned long long)a);
  return a / b - (a % b != 0 && (a ^ b) < 0);
}

/// The same, where the divisor is 2 to the power `bits`.
RCC_INLINE rcc_index rcc_low_bits(rcc_index a, rcc_index bits) { return a & ((1ll << bits) - 1); }
RCC_INLINE rcc_index rcc_high_bits(rcc_index a, rcc_index bits) { return a >> bits; }

/// The same, where neither operand is negative.
RCC_INLINE rcc_index rcc_natural_modulo(__UINT64_TYPE__ a, __UINT64_TYPE__ b) {
  return b ? a % b : 0;
}
RCC_INLINE rcc_index rcc_natural_quotient(__UINT64_TYPE__ a, __UINT64_TYPE__ b) {
  return b ? a / b : 0;
}
RCC_INLINE rcc_index rcc_natural_high_bits(__UINT64_TYPE__ a, rcc_index bits) { return a >> bits; }

/// These stay within 32 bits, which a CPU divides sooner.
RCC_INLINE int rcc_integer_modulo(int a, int b) {
  if (rcc_either_na(a, b) || b == 0)
    return RCC_NA_INT;
  int remainder = a % b;
  return remainder != 0 && (remainder ^ b) < 0 ? remainder + b : remainder;
}

RCC_INLINE int rcc_integer_quotient(int a, int b) {
  if (rcc_either_na(a, b) || b == 0)
    return RCC_NA_INT;
  int quotient = a / b;
  return quotient - (quotient * b != a && (a ^ b) < 0);
}

RCC_INLINE int rcc_integer_min(int a, int b) { return a < b ? a : b; } // NA is the lowest.
RCC_INLINE int rcc_integer_max(int a, int b) {
  return rcc_either_na(a, b) ? RCC_NA_INT : a > b ? a : b;
}

// The same for operands that are known not to be NA.
RCC_INLINE int rcc_plain_add(int a, int b) { return (int)((unsigned)a + (unsigned)b); }
RCC_INLINE int rcc_plain_multiply(int a, int b) { return (int)((unsigned)a * (unsigned)b); }
RCC_INLINE int rcc_plain_max(int a, int b) { return a > b ? a : b; }
RCC_INLINE double rcc_plain_as_double(int x) { return x; }

RCC_INLINE rcc_bool rcc_plain_add_fits(int a, int b) {
  int sum = rcc_plain_add(a, b);
  return ((a ^ sum) & (b ^ sum)) >= 0 && sum != RCC_NA_INT;
}

RCC_INLINE rcc_bool rcc_plain_multiply_fits(int a, int b) {
  return __builtin_fabs((double)a * (double)b) <= __INT_MAX__;
}

RCC_INLINE rcc_index rcc_index_min(rcc_index a, rcc_index b) { return a < b ? a : b; }
RCC_INLINE rcc_index rcc_index_max(rcc_index a, rcc_index b) { return a > b ? a : b; }

/// `x`, of which the optimiser then knows nothing.
RCC_INLINE rcc_index rcc_opaque(rcc_index x) {
  __asm__("" : "+r"(x));
  return x;
}

/// Whether 0 <= index < limit, given that limit >= 0.
RCC_INLINE rcc_bool rcc_within(rcc_index index, rcc_index limit) {
  return (__UINT64_TYPE__)index < (__UINT64_TYPE__)limit;
}

// ---- Bits. A shift takes its operand as unsigned.

RCC_INLINE int rcc_bit_not(int a) { return a == RCC_NA_INT ? a : ~a; }
RCC_INLINE int rcc_bit_and(int a, int b) { return rcc_either_na(a, b) ? RCC_NA_INT : a & b; }
RCC_INLINE int rcc_bit_or(int a, int b) { return rcc_either_na(a, b) ? RCC_NA_INT : a | b; }
RCC_INLINE int rcc_bit_xor(int a, int b) { return rcc_either_na(a, b) ? RCC_NA_INT : a ^ b; }

RCC_INLINE int rcc_shift_left(int a, int n) {
  return a == RCC_NA_INT || (unsigned)n > 31 ? RCC_NA_INT : (int)((unsigned)a << n);
}

RCC_INLINE int rcc_shift_right(int a, int n) {
  return a == RCC_NA_INT || (unsigned)n > 31 ? RCC_NA_INT : (int)((unsigned)a >> n);
}

// ---- Double arithmetic

/// The operands for which every R version computes %% and %/% alike, and silently.
RCC_INLINE rcc_bool rcc_modulo_is_plain(double a, double b) {
  return b != 0 && __builtin_fabs(b) < 0x1p52 && (rcc_is_nan(a) || __builtin_fabs(a / b) < 0x1p52);
}

RCC_INLINE rcc_bool rcc_both_whole(double a, double b) {
  return __builtin_floor(a) == a && __builtin_floor(b) == b && __builtin_fabs(a) < 0x1p52;
}

// Fractions need the extended precision that R uses for them.
RCC_EXTERN double rcc_fractional_modulo(double a, double b) RCC_CONST;
RCC_EXTERN double rcc_fractional_quotient(double a, double b) RCC_CONST;

RCC_INLINE double rcc_modulo(double a, double b) {
  return rcc_both_whole(a, b) ? a - __builtin_floor(a / b) * b + 0.0 : rcc_fractional_modulo(a, b);
}

RCC_INLINE double rcc_quotient(double a, double b) {
  return rcc_both_whole(a, b) && a != 0 ? __builtin_floor(a / b) + 0.0
                                        : rcc_fractional_quotient(a, b);
}

/// min() and max() keep the first of equals, and prefer NA to NaN.
RCC_INLINE double rcc_missing_of(double a, double b) {
  return rcc_is_na_real(a) || !rcc_is_nan(b) ? a : b;
}

RCC_INLINE double rcc_min(double a, double b) {
  return RCC_UNLIKELY(__builtin_isunordered(a, b)) ? rcc_missing_of(a, b) : b < a ? b : a;
}

RCC_INLINE double rcc_max(double a, double b) {
  return RCC_UNLIKELY(__builtin_isunordered(a, b)) ? rcc_missing_of(a, b) : b > a ? b : a;
}

/// pmin() and pmax() take the last missing value instead.
RCC_INLINE double rcc_pmin(double a, double b) { return rcc_is_nan(b) || b < a ? b : a; }
RCC_INLINE double rcc_pmax(double a, double b) { return rcc_is_nan(b) || b > a ? b : a; }

/// R reports a total beyond the range of doubles as infinite, even where it would round back.
RCC_INLINE double rcc_narrow(long double total) {
  double rounded = (double)total;
  if (RCC_UNLIKELY(__builtin_fabs(rounded) == __DBL_MAX__))
    return total > __DBL_MAX__ ? RCC_INF : total < -__DBL_MAX__ ? -RCC_INF : rounded;
  return rounded;
}

RCC_INLINE double rcc_extended_sqrt(long double x) { return (double)__builtin_sqrtl(x); }
