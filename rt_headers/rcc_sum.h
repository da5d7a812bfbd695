// rcc_sum.h: sums of doubles in four compensated lanes, at least as accurate as R's long double.
//
// There are four lanes whatever the CPU, so that all CPUs give the same bits.
#pragma once

#include "rcc_vector.h"

typedef struct rcc_sum {
  rcc_double4 value, error;
} rcc_sum;

#define RCC_EMPTY_SUM ((rcc_sum){{0}, {0}})

/// Knuth's two-sum: adds `term` to `value`, and the exact rounding error of that to `error`.
#define RCC_ADD_EXACTLY(value, error, term)                                                        \
  do {                                                                                             \
    __typeof__((value) + (term)) rounded = (value) + (term), part = rounded - (value);             \
    (error) += ((value) - (rounded - part)) + ((term) - part);                                     \
    (value) = rounded;                                                                             \
  } while (0)

RCC_INLINE rcc_sum rcc_sum_four(rcc_sum sum, double a, double b, double c, double d) {
  rcc_double4 terms = {a, b, c, d};
  RCC_ADD_EXACTLY(sum.value, sum.error, terms);
  return sum;
}

/// The same bits in fewer steps, if no term so far is negative: Dekker's sum, larger operand first.
RCC_INLINE rcc_sum rcc_sum_four_sizes(rcc_sum sum, double a, double b, double c, double d) {
  rcc_double4 terms = {a, b, c, d}, rounded = sum.value + terms;
  rcc_double4 larger = sum.value > terms ? sum.value : terms;
  rcc_double4 smaller = sum.value < terms ? sum.value : terms;
  return (rcc_sum){rounded, sum.error + (smaller - (rounded - larger))};
}

RCC_INLINE rcc_sum rcc_sum_one(rcc_sum sum, double term) {
  RCC_ADD_EXACTLY(sum.value.x, sum.error.x, term);
  return sum;
}

RCC_INLINE rcc_sum rcc_sum_merge(rcc_sum sum, rcc_sum other) {
  sum.error += other.error;
  RCC_ADD_EXACTLY(sum.value, sum.error, other.value);
  return sum;
}

/// Leaves the whole sum in every lane.
RCC_INLINE rcc_sum rcc_sum_across(rcc_sum sum) {
  rcc_double2 value = sum.value.xy, error = sum.error.xy + sum.error.zw;
  RCC_ADD_EXACTLY(value, error, sum.value.zw);
  sum = rcc_sum_one((rcc_sum){{value.x}, {error.x + error.y}}, value.y);
  return (rcc_sum){sum.value.xxxx, sum.error.xxxx};
}

// A sum in one chain is two doubles. These give what `value + term` loses, to add to its error.

RCC_INLINE double rcc_lost_in_sum(double value, double term) {
  double part = (value + term) - value;
  return (value - ((value + term) - part)) + (term - part);
}

RCC_INLINE double rcc_lost_in_sizes(double value, double term) {
  return (value < term ? value : term) - ((value + term) - (value > term ? value : term));
}

/// A chain, as a sum that has been added across.
RCC_INLINE rcc_sum rcc_sum_of(double value, double error) { return (rcc_sum){{value}, {error}}; }

// The rest take a sum that has been added across.

/// Whether R's sum is sure to be close. It is not if the terms cancel so far that R's own rounding
/// shows; and compensation turns an infinity into NaN. The sum is then redone as R does it.
RCC_INLINE rcc_bool rcc_sum_agrees(rcc_sum sum) {
  return __builtin_fabs(sum.error.x) * 1e11 <= __builtin_fabs(sum.value.x);
}

RCC_INLINE double rcc_sum_total(rcc_sum sum) { return sum.value.x + sum.error.x; }

/// The total over `count`, rounded once.
RCC_INLINE double rcc_sum_mean(rcc_sum sum, double count) {
  double share = 1 / count, estimate = sum.value.x * share;
  return estimate + (__builtin_fma(-estimate, count, sum.value.x) + sum.error.x) * share;
}
