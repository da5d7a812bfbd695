// rcc_sum.h: compensated sums of doubles, and tests of whether they round as R's long double does.
//
// R's total is the true one plus at most half a unit in the 64th place of each partial sum. A
// compensated sum knows the true total far better than that. If both ends of the margin round to
// the same double, that is R's result; otherwise the sum is redone in long double.
#pragma once

#include "rcc_vector.h"

/// `value + error` is the total. `partials` bounds the sum of the sizes of the partial sums, and
/// `extra` is a second, plain total. What is not asked for costs nothing.
typedef struct rcc_sum {
  double value, error, partials, extra;
} rcc_sum;

/// The same in four lanes, whatever the CPU, so that all CPUs give the same bits.
typedef struct rcc_sums {
  rcc_double4 value, error, partials, extra;
} rcc_sums;

#define RCC_EMPTY_SUM ((rcc_sum){0, 0, 0, 0})
#define RCC_EMPTY_SUMS ((rcc_sums){{0}, {0}, {0}, {0}})

/// Knuth's two-sum: adds `term` to `value`, and the exact rounding error of that to `error`.
#define RCC_ADD_EXACTLY(value, error, term)                                                        \
  do {                                                                                             \
    __typeof__((value) + (term)) rounded = (value) + (term), part = rounded - (value);             \
    (error) += ((value) - (rounded - part)) + ((term) - part);                                     \
    (value) = rounded;                                                                             \
  } while (0)

/// The same bits in fewer steps, if neither is negative: Dekker's sum, larger operand first.
#define RCC_ADD_SIZE(value, error, term)                                                           \
  do {                                                                                             \
    __typeof__((value) + (term)) rounded = (value) + (term);                                       \
    (error) +=                                                                                     \
        ((value) < (term) ? (value) : (term)) - (rounded - ((value) > (term) ? (value) : (term))); \
    (value) = rounded;                                                                             \
  } while (0)

RCC_INLINE rcc_sum rcc_sum_one(rcc_sum sum, double term) {
  RCC_ADD_EXACTLY(sum.value, sum.error, term);
  sum.partials += __builtin_fabs(sum.value);
  return sum;
}

RCC_INLINE rcc_sum rcc_sum_size(rcc_sum sum, double term) {
  RCC_ADD_SIZE(sum.value, sum.error, term);
  sum.partials += sum.value;
  return sum;
}

RCC_INLINE rcc_sum rcc_sum_extra(rcc_sum sum, double term) {
  sum.extra += term;
  return sum;
}

RCC_INLINE rcc_sums rcc_sum_four(rcc_sums sums, double a, double b, double c, double d) {
  rcc_double4 terms = {a, b, c, d};
  RCC_ADD_EXACTLY(sums.value, sums.error, terms);
  sums.partials += __builtin_elementwise_abs(sums.value);
  return sums;
}

RCC_INLINE rcc_sums rcc_sum_four_sizes(rcc_sums sums, double a, double b, double c, double d) {
  rcc_double4 terms = {a, b, c, d};
  RCC_ADD_SIZE(sums.value, sums.error, terms);
  sums.partials += sums.value;
  return sums;
}

RCC_INLINE rcc_sums rcc_sum_four_extras(rcc_sums sums, double a, double b, double c, double d) {
  sums.extra += (rcc_double4){a, b, c, d};
  return sums;
}

/// A partial sum in R's order is made of one value from each lane, and each value serves in four.
RCC_INLINE rcc_sum rcc_sum_across(rcc_sums sums) {
  rcc_double2 value = sums.value.xy, error = sums.error.xy + sums.error.zw;
  rcc_double2 partials = sums.partials.xy + sums.partials.zw, extra = sums.extra.xy + sums.extra.zw;
  RCC_ADD_EXACTLY(value, error, sums.value.zw);
  rcc_sum sum = {value.x, error.x + error.y, 4 * (partials.x + partials.y), extra.x + extra.y};
  RCC_ADD_EXACTLY(sum.value, sum.error, value.y);
  return sum;
}

/// Only the total is kept.
RCC_INLINE rcc_sum rcc_sum_merge(rcc_sum sum, rcc_sum other) {
  rcc_sum both = {sum.value, sum.error + other.error, 0, 0};
  RCC_ADD_EXACTLY(both.value, both.error, other.value);
  return both;
}

RCC_INLINE double rcc_sum_total(rcc_sum sum) { return sum.value + sum.error; }

/// The total over `count`, in two parts. The first is so near that what it leaves over is exact.
RCC_INLINE rcc_sum rcc_sum_over(rcc_sum sum, double count) {
  double share = 1 / count, estimate = sum.value * share;
  return (rcc_sum){estimate, (__builtin_fma(-estimate, count, sum.value) + sum.error) * share,
                   sum.partials * share, sum.extra * share};
}

/// What rounding takes from `(x - mean)^2`.
RCC_INLINE double rcc_lost_in_square(double x, double mean) {
  double lost = 0;
  RCC_ADD_EXACTLY(x, lost, -mean);
  return __builtin_fma(x + x, lost, __builtin_fma(x, x, -(x * x)));
}

RCC_INLINE rcc_sum rcc_sum_with_extra(rcc_sum sum) {
  sum.error += sum.extra;
  return sum;
}

// ---- Whether a total may stand for R's. None may once an infinity has turned it into NaN.

/// For `math = "accurate"`: R's is close, unless the terms cancel so far that its rounding shows.
RCC_INLINE rcc_bool rcc_sum_is_close(rcc_sum sum) {
  return __builtin_fabs(sum.error) * 1e11 <= __builtin_fabs(sum.value);
}

/// R's roundings are of numbers whose sizes add up to `sizes`. The extra hundredth covers our own
/// errors, which are 2^42 times smaller, and overflows where R would call the total infinite.
RCC_INLINE rcc_bool rcc_rounds_alike(rcc_sum sum, double sizes) {
  double margin = sizes * 1.01 * 0x1p-64;
  return sum.value + (sum.error + margin) == sum.value + (sum.error - margin);
}

RCC_INLINE rcc_bool rcc_sum_is_sure(rcc_sum sum) { return rcc_rounds_alike(sum, sum.partials); }

// The rest take what rcc_sum_over() gives.

/// R rounds the quotient too. Products that underflow are not exact, so a tiny result is never
/// sure.
RCC_INLINE rcc_bool rcc_quotient_is_sure(rcc_sum quotient, double sizes) {
  return rcc_rounds_alike(quotient, sizes + __builtin_fabs(quotient.value) + 1e-260);
}

/// One pass and a division, as in colMeans().
RCC_INLINE rcc_bool rcc_average_is_sure(rcc_sum average) {
  return rcc_quotient_is_sure(average, average.partials);
}

/// mean() adds the mean of the deviations from a first estimate, so only its errors in that second
/// pass count: in each deviation, and in each partial sum of them, which is at most half the sum of
/// their sizes. Their mean size is at most their root mean square. `extra` holds the squares of the
/// terms, and is enlarged by more than its own rounding and underflow could have taken.
RCC_INLINE rcc_bool rcc_mean_is_sure(rcc_sum mean, double count) {
  double spread = __builtin_sqrt(mean.extra * (1 + 0x1p-20) + 1e-290 - mean.value * mean.value);
  return rcc_quotient_is_sure(mean, spread * (0.5 * count + 1));
}

/// The same with a closer bound, from a sum of the deviations. Each is at most two partial sums. R
/// takes them from an estimate that differs from ours by far less than is allowed for here.
RCC_INLINE rcc_bool rcc_long_mean_is_sure(rcc_sum mean, rcc_sum deviations) {
  return rcc_quotient_is_sure(mean, 3 * deviations.partials + 0x1p-20 * mean.partials);
}

/// R rounds each deviation, which counts twice in its square, and then that square.
RCC_INLINE rcc_bool rcc_variance_is_sure(rcc_sum variance) {
  return rcc_quotient_is_sure(variance, variance.partials + 3 * variance.value);
}
