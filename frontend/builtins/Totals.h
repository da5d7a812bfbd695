// Totals.h: the sums that R computes in long double. Under `math = "exact"` they have R's bits.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

enum class Total : std::uint8_t {
  Sum,
  Average,  ///< The sum over the length, as in colMeans().
  Mean,     ///< For doubles, mean() corrects that in a second pass.
  Variance, ///< Of two or more finite numbers.
};

Val totalOf(Lowering &L, const Value &X, Total Wanted);

/// The covariance of two vectors of one length, in long double.
Val extendedCovariance(Lowering &L, const Value &X, const Value &Y);

/// Gives up unless this R adds in the long double that compiled code has.
void requireExtended(Lowering &L);

} // namespace rcc
