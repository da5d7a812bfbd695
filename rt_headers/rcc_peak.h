// rcc_peak.h: the first of the greatest doubles, found in four lanes. NaN is passed over.
#pragma once

#include "rcc_vector.h"

typedef struct rcc_peak {
  rcc_double4 value, position;
  rcc_double4 next; // The positions of the next four elements.
} rcc_peak;

#define RCC_NO_PEAK ((rcc_peak){(rcc_double4) - RCC_INF, {0}, {0, 1, 2, 3}})

/// Takes in `count` more elements. The others must be -RCC_INF.
RCC_INLINE rcc_peak rcc_peak_four(rcc_peak peak, double count, double a, double b, double c,
                                  double d) {
  rcc_double4 values = {a, b, c, d};
  return (rcc_peak){values > peak.value ? values : peak.value,
                    values > peak.value ? peak.next : peak.position, peak.next + count};
}

RCC_INLINE double rcc_peak_value(rcc_peak peak) {
  rcc_double4 most = peak.value > peak.value.zwxy ? peak.value : peak.value.zwxy;
  return most.x > most.y ? most.x : most.y;
}

/// From 0, which it also is if nothing exceeds -RCC_INF.
RCC_INLINE rcc_index rcc_peak_position(rcc_peak peak) {
  rcc_double4 at = peak.value == rcc_peak_value(peak) ? peak.position : (rcc_double4)RCC_INF;
  at = at < at.zwxy ? at : at.zwxy;
  return (rcc_index)(at.x < at.y ? at.x : at.y);
}
