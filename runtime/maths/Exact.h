// Exact.h: the `rcc_simd_` functions with R's own bits, in the lanes where those are sure.
//
// This holds if R's routines come down to glibc's, as Agreement.h checks. NA is never among the
// usual lanes. Nor is a case in which R departs from glibc, but for a power of -0, which is +0.
#pragma once

#include "runtime/maths/Estimates.h"
#include "runtime/maths/VectorMaths.h"

namespace rcc::maths {

/// 1 / sqrt(2 pi)
constexpr double NormalPeak = 0x1.9884533d43651p-2;

namespace exact {

RCC_ON_VECTORS Partial<V> orZero(Partial<V> Result, Mask<V> Vanishes) {
  return {Vanishes ? V{} : Result.Value, Result.IsUsual | Vanishes};
}

RCC_ON_VECTORS Partial<V> exp(V X) {
  return orZero(tested(estimate::exponential(X)), X < VanishingExponent);
}

RCC_ON_VECTORS Partial<V> log(V X) { return tested(estimate::logarithm(X)); }
RCC_ON_VECTORS Partial<V> sin(V X) { return tested(estimate::sine(X)); }
RCC_ON_VECTORS Partial<V> cos(V X) { return tested(estimate::cosine(X)); }

static inline bool isOwnPower(double Y) {
  return __builtin_fabs(Y) <= MostOwnPower && static_cast<int>(Y) == Y &&
         (OwnPowers >> (MostOwnPower + static_cast<int>(Y)) & 1U) != 0;
}

/// R multiplies for a square, which rounds correctly, and so lies within the same margin.
RCC_ON_VECTORS Partial<V> power(V X, V Y) {
  Partial<V> Result = tested(estimate::power(X, Y));
  if (OwnPowers != 0 && !isAll((Y + Shifter) - Shifter != Y))
    for (int Lane = 0; Lane < LaneCount<V>; ++Lane)
      Result.IsUsual[Lane] = isOwnPower(Y[Lane]) ? 0 : Result.IsUsual[Lane];
  return Result;
}

RCC_ON_VECTORS Partial<V> raise(V X, V Y) {
  if (OwnPowers != 0 && isOwnPower(Y[0]) && isAll(Y == Y[0]))
    return {};
  const int Halves = estimate::halvesIn(Y[0]);
  return Halves != 0 && isAll(Y == Y[0]) ? tested(estimate::smallPower<true>(X, Halves))
                                         : power(X, Y);
}

/// R has its own approximations, so no lane is sure.
RCC_ON_VECTORS Partial<V> pnorm(V /*Z*/) { return {}; }

/// The textbook formula. In the tails, the leading bits are squared apart, which is exact (Cody
/// 1993).
RCC_ON_VECTORS Partial<V> dnorm(V X, V Mean, V Deviation) {
  constexpr double Tail = 5, Underflow = 39, ToSixteenPlaces = 0x1.8p36;
  const V Z = magnitude((X - Mean) / Deviation);
  const Mask<V> IsNear = Z < Tail;
  const V High = IsNear ? Z : (Z + ToSixteenPlaces) - ToSixteenPlaces, Low = Z - High;
  const Partial<V> Bell = tested(estimate::exponential(-0.5 * High * High));
  Partial<V> Result = {NormalPeak * Bell.Value / Deviation, Bell.IsUsual};
  if (!isAll(IsNear)) {
    const Partial<V> Rest = tested(estimate::exponential((-0.5 * Low - High) * Low));
    Result = {IsNear ? Result.Value : NormalPeak / Deviation * (Bell.Value * Rest.Value),
              Bell.IsUsual & (IsNear | Rest.IsUsual)};
  }
  Result = orZero<V>(Result, Z > Underflow);
  return {Result.Value, Result.IsUsual & (Deviation > 0)};
}

} // namespace exact
} // namespace rcc::maths
