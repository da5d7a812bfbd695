// rcc_device_routines.h: rcc_routines.h for one work-item, whose vectors are short. None allocates.
#pragma once

#include "rcc_scalar.h"

/// The gaps of a Shell sort are ..., 13, 4, 1.
RCC_INLINE rcc_index rcc_device_first_gap(rcc_index n) {
  rcc_index gap = 1;
  while (gap < n / 3)
    gap = 3 * gap + 1;
  return gap;
}

/// Whether the element at position `a` comes before that at `b`.
RCC_INLINE rcc_bool rcc_device_is_before(const double *x, int a, int b, rcc_bool decreasing) {
  double first = x[a - 1], second = x[b - 1];
  if (rcc_is_nan(first) != rcc_is_nan(second))
    return rcc_is_nan(second);
  return first < second ? !decreasing : first > second ? decreasing : a < b;
}

RCC_INLINE rcc_bool rcc_device_order_of(int *positions, const double *x, rcc_index n,
                                        rcc_bool decreasing) {
  for (int i = 0; i < n; i++)
    positions[i] = i + 1;
  for (rcc_index gap = rcc_device_first_gap(n); gap > 0; gap /= 3)
    for (rcc_index next = gap; next < n; next++) {
      int moving = positions[next];
      rcc_index hole = next;
      for (; hole >= gap && rcc_device_is_before(x, moving, positions[hole - gap], decreasing);
           hole -= gap)
        positions[hole] = positions[hole - gap];
      positions[hole] = moving;
    }
  return 1;
}

RCC_INLINE double rcc_device_median(double *x, rcc_index n) {
  rcc_bool is_missing = n == 0, has_minus_zero = 0;
  for (rcc_index i = 0; i < n; i++) {
    is_missing |= rcc_is_nan(x[i]);
    has_minus_zero |= x[i] == 0 && 1 / x[i] < 0;
  }
  if (is_missing)
    return RCC_NA_REAL;
  for (rcc_index gap = rcc_device_first_gap(n); gap > 0; gap /= 3)
    for (rcc_index next = gap; next < n; next++) {
      double moving = x[next];
      rcc_index hole = next;
      for (; hole >= gap && moving < x[hole - gap]; hole -= gap)
        x[hole] = x[hole - gap];
      x[hole] = moving;
    }
  if (n % 2 == 1)
    return x[n / 2] == 0 && has_minus_zero ? RCC_NAN : x[n / 2];
  long double a = x[n / 2 - 1], b = x[n / 2], mean = (0 + a + b) / 2;
  return (double)(rcc_is_finite((double)mean) ? mean + ((a - mean) + (b - mean)) / 2 : mean);
}

RCC_INLINE rcc_bool rcc_device_match(int *positions, const double *x, rcc_index n,
                                     const double *table, rcc_index size) {
  for (rcc_index i = 0; i < n; i++) {
    int at = 0;
    while (at < size && !rcc_matches(x[i], table[at]))
      at++;
    positions[i] = at < size ? at + 1 : 0;
  }
  return 1;
}

RCC_INLINE rcc_bool rcc_device_count_breaks(int *counts, const double *x, rcc_index n,
                                            const double *breaks, rcc_index size,
                                            rcc_bool strictly) {
  rcc_bool ascend = size > 0 && !rcc_is_nan(breaks[0]);
  for (rcc_index i = 1; i < size; i++)
    ascend &= breaks[i - 1] <= breaks[i];
  for (rcc_index i = 0; ascend && i < n; i++) {
    rcc_index low = 0;
    for (rcc_index high = size; low < high;) {
      rcc_index middle = (low + high) / 2;
      if (strictly ? breaks[middle] < x[i] : breaks[middle] <= x[i])
        low = middle + 1;
      else
        high = middle;
    }
    counts[i] = rcc_is_nan(x[i]) ? RCC_NA_INT : (int)low;
  }
  return ascend;
}
