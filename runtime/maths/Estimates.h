// Estimates.h: exp, log, powers, sin and cos on vectors, with enough bits to tell how glibc rounds.
//
// Each of glibc's routines works out a little more than a double holds, and rounds that once. So a
// bound of 0.511 ulp says that what it rounded was within 0.011 ulp of the true value. An estimate
// here has an error of its own, and its margin is the sum of the two. Whatever glibc rounded is
// then within the margin of the estimate. Rounding is monotonic, so if both ends of that interval
// round to one double, that double is glibc's result:
//
//      ----|-----------------+-----------------|----      | doubles, + halfway between them
//                 [-o-]    [-o-]
//                 sure     doubtful
//
// The bounds are those that glibc states in its source since 2.28, for builds without fused
// multiply-add, which err more. Half of their last digit is added. The unit tests measure both
// errors against each margin.
#pragma once

#include "runtime/maths/Tables.h"

namespace rcc::maths {

/// The margin is the product of the two, which the test forms at no cost.
template <typename V> struct Margin {
  V Size;
  double Factor = 1;
};

/// (High + Low) Scale, in the usual lanes.
template <typename V> struct Estimate {
  V High, Low;
  Mask<V> IsUsual;
  Margin<V> Within;
  V Scale = splat<V>(1); ///< A power of two with a sign, which leaves the result normal.
};

/// glibc's result, in the lanes where that is sure.
RCC_ON_VECTORS Partial<V> tested(Estimate<V> Near) {
  V Above = Near.High + fused(Near.Within.Size, Near.Within.Factor, Near.Low);
  V Below = Near.High + fused(Near.Within.Size, -Near.Within.Factor, Near.Low);
  return {Above * Near.Scale, Near.IsUsual & (Above == Below)};
}

RCC_ON_VECTORS Partial<V> rounded(Estimate<V> Near) {
  return {(Near.High + Near.Low) * Near.Scale, Near.IsUsual};
}

namespace estimate {

/// The last place of a number from 1 to 2.
constexpr double Ulp = 0x1p-52;

// ---- Exponentials

/// log(2) / 256 in two parts. The first has 33 bits, so that a count of steps times it is exact.
constexpr double StepHigh = 0x1.62e42fefp-9, StepLow = 0x1.473de6af278edp-42;
/// glibc's exp errs by 0.511 ulp, and so does the second half of its pow.
constexpr double LibraryExpError = 0.0115 * Ulp;

/// The whole number of steps that is nearest to an exponent.
template <typename V> struct Steps {
  V Count;
  V Shifted; ///< Its last byte is a row, and the bits before that are the exponent of a double.
};

RCC_ON_VECTORS Steps<V> stepsIn(V X) {
  constexpr double Bias = Shifter + 1023 * TableRows;
  V Shifted = fused(X, 1 / (StepHigh + StepLow), Bias);
  return {Shifted - Bias, Shifted};
}

/// exp() of the steps and the rest, which is below 2^-9.5. Each rounding of a number of that size
/// costs at most 2^-62 in the result: there are two here, and one in the test. The row's second
/// part times `Rest`, and the series from its seventh term, are left out, and come to less than a
/// fourth. That is 0.004 ulp, and each rounding of `Rest` adds 0.001.
RCC_ON_VECTORS Estimate<V> fromSteps(Steps<V> Whole, V Rest, V Error, Mask<V> IsUsual) {
  constexpr double Series[] = {1. / 2, 1. / 6, 1. / 24, 1. / 120};
  auto [High, Low] = lookUp<V>(PowersOfTwo, bitsOf(Whole.Shifted));
  return {High,
          fused(High, fused(Rest * Rest, polynomial(Rest, Series), Rest), Low),
          IsUsual,
          {Error},
          __builtin_bit_cast(V, bitsOf(Whole.Shifted) >> 8U << 52U)};
}

RCC_ON_VECTORS Estimate<V> exponential(V X) {
  Steps<V> Whole = stepsIn(X);
  V Rest = fused(Whole.Count, -StepLow, fused(Whole.Count, -StepHigh, X)); // One rounding.
  return fromSteps(Whole, Rest, splat<V>(LibraryExpError + 0.005 * Ulp),
                   magnitude(X) < LargestExponent);
}

// ---- Logarithms

/// log(X) = K log(2) - log(c) + log(1 + R), for X = 2^K M and R = c M - 1.
template <typename V> struct Logarithm {
  Split<V> Linear; ///< With R for log(1 + R). It errs only by the table's 2^-77.
  V R;             ///< Below 2^-8.4, and so exact, since c has nine bits.
  Mask<V> IsUsual;
};

/// Where the logarithm is below 2^-10, c is 1, and nothing comes from the table.
RCC_ON_VECTORS Logarithm<V> startLogarithm(V X) {
  auto [K, M, IsUsual, Place] = binadeOf(X, LeastMantissa);
  auto [High, Low] = lookUp<V>(Logarithms, Place >> RowShift);
  V R = fused(M, __builtin_bit_cast(V, bitsOf(Low) << RowShift), splat<V>(-1));
  Split<V> Sum = exactSum(fused(K, Ln2High, High), R);
  return {{Sum.High, Sum.Low + fused(K, Ln2Low, Low)}, R, IsUsual};
}

/// glibc's log errs by "around 0.507" ulp where the result is below 1/16. From there on it errs by
/// 0.520. What is over a half comes from a term whose size does not depend on the result, and is
/// stated as twice as many ulp of results half as large. So it is 0.020 ulp of 1/16 for all of
/// them.
///
/// Here, five roundings of R^2 / 2, and the series from R^8 on, come to less than 2^-68. That is
/// 0.0003 ulp of 1/16, and 0.015 ulp of 2^-10. For smaller results, it shrinks with their square.
RCC_ON_VECTORS Estimate<V> logarithm(V X) {
  constexpr double Series[] = {-1. / 2, 1. / 3, -1. / 4, 1. / 5, -1. / 6, 1. / 7};
  auto [Linear, R, IsUsual] = startLogarithm(X);
  V Size = magnitude(Linear.High);
  return {Linear.High,
          fused(R * R, polynomial(R, Series), Linear.Low),
          IsUsual,
          {Size < 1. / 16 ? Size : splat<V>(1. / 16), 0.023 * Ulp}};
}

// ---- Powers

/// The logarithm in glibc's pow has a relative error of 1.5 2^-68. In T = Y log(X), that costs at
/// most this times |T|.
constexpr double LibraryPowerSlope = 1.55 * 0x1p-15 * Ulp;

/// The logarithm here errs by 2^-77 from the table, by five roundings of R^3 / 3, and by the series
/// from R^9 on. Against a logarithm of 2^-10, and with the rounding of Y times its second part,
/// that is a relative 2^-65.7 at worst, or 0.00015 ulp times |T|.
RCC_ON_VECTORS Estimate<V> power(V X, V Y) {
  constexpr double Series[] = {1. / 3, -1. / 4, 1. / 5, -1. / 6, 1. / 7, -1. / 8};
  auto [Linear, R, IsUsual] = startLogarithm(magnitude(X));
  auto [High, Lost] = longFused(R, R * -0.5, Linear.High);
  V Low = fused(R * R * R, polynomial(R, Series), Lost + Linear.Low), T = Y * (High + Low);
  Steps<V> Whole = stepsIn(T);
  V Rest = fused(Y, High, Whole.Count * -StepHigh) + fused(Y, Low, Whole.Count * -StepLow);
  V Error = fused(magnitude(T), LibraryPowerSlope + 0.00015 * Ulp, LibraryExpError + 0.006 * Ulp);

  // A negative number has whole powers only, and its odd ones are negative.
  V Rounded = Y + Shifter;
  auto IsReal = (X > 0) | ((Rounded - Shifter == Y) & (magnitude(Y) < 0x1p50));
  Estimate<V> Near =
      fromSteps(Whole, Rest, Error, IsReal & IsUsual & (magnitude(T) < LargestExponent));
  Near.Scale = __builtin_bit_cast(V, bitsOf(Near.Scale) | (bitsOf(X) & (bitsOf(Rounded) << 63U)));
  return Near;
}

/// The count of halves in an exponent that smallPower() takes, and zero for any other.
static inline int halvesIn(double Y) {
  return __builtin_fabs(Y) <= 16 && static_cast<int>(2 * Y) == 2 * Y ? static_cast<int>(2 * Y) : 0;
}

/// X^(Halves / 2) by multiplying, to 100 bits, so that the margin is all glibc's. Unless `IsLong`,
/// a square root has one part only, which saves a division, and the margin does not hold.
template <bool IsLong, typename V>
[[gnu::always_inline]] static inline Estimate<V> smallPower(V X, int Halves) {
  constexpr double Least = 1e-290; // Below this, second parts are lost.
  const unsigned Count = (Halves < 0 ? -Halves : Halves) / 2;
  Split<V> Result = {Count > 0 ? X : splat<V>(1), V{}};
  for (int Bit = 30 - __builtin_clz(Count | 1U); Bit >= 0; --Bit) {
    Result = product(Result, Result);
    if ((Count >> Bit & 1U) != 0)
      Result = product(Result, {X, V{}});
  }
  if (Halves % 2 != 0) {
    V Root = __builtin_elementwise_sqrt(IsLong ? (X > Least ? X : V{}) : X);
    Result = product(Result, {Root, IsLong ? fused(-Root, Root, X) / (Root + Root) : V{}});
  }
  V Size = magnitude(Result.High);
  auto IsUsual = (Size > Least) & (Size < 1 / Least);
  if (Halves > 0) {
    IsUsual |= X == 0;
  } else {
    V Inverse = 1 / Result.High;
    V Lack = fused(-Result.Low, Inverse, fused(-Result.High, Inverse, splat<V>(1)));
    Result = {Inverse, Lack * Inverse};
  }
  auto IsModest = (Size > 1e-18) & (Size < 1e18); // Then |T| is below 42.
  V Error = IsModest ? splat<V>(LibraryExpError + 42 * LibraryPowerSlope)
                     : splat<V>(LibraryExpError + LargestExponent * LibraryPowerSlope);
  return {Result.High, Result.Low, IsUsual, {leadingPlace(Result.High * 1.001) * Error}};
}

// ---- Sines

/// pi / 128, the angle from one row to the next, in three parts.
constexpr double Angle[] = {0x1.921fb54442d18p-6, 0x1.1a62633145c07p-60, -0x1.f1976b7ed8fbcp-116};

/// An angle that is not negative, as a whole number of rows and a rest of at most pi / 256.
template <typename V> struct Turn {
  V Shifted; ///< Its last byte is the row.
  Split<V> Rest;
  Mask<V> IsUsual;
  V Least; ///< In a result of this size, the error of `Rest` comes to 0.0003 ulp.
};

/// The rest errs by 2^-105 X.
RCC_ON_VECTORS Turn<V> turnOf(V X) {
  V Shifted = fused(X, 1 / Angle[0], Shifter), Count = Shifted - Shifter;
  return {Shifted, longFused(Count, splat<V>(-Angle[1]), fused(Count, -Angle[0], X)), X < 0x1p32,
          X * 0x1p-40};
}

/// This also takes larger angles, and those next to a zero. There glibc may err by more than it
/// states, so only `rounded` has a use for it. The first count of rows may be one out.
RCC_ON_VECTORS Turn<V> longTurnOf(V X) {
  V Guess = fused(X, 1 / Angle[0], Shifter), Rough = Guess - Shifter;
  V Shifted = fused(fused(Rough, -Angle[1], fused(Rough, -Angle[0], X)), 1 / Angle[0], Guess);
  V Count = Shifted - Shifter;
  Split<V> Second = exactProduct(Count, splat<V>(-Angle[1]));
  Split<V> Rest = exactSum(fused(Count, -Angle[0], X), Second.High);
  return {Shifted,
          {Rest.High, fused(Count, -Angle[2], Rest.Low + Second.Low)},
          X < 0x1p45,
          X * 0x1p-90};
}

/// The sine of an angle `Ahead` rows on, as Height cos(R) + Slope sin(R).
///
/// glibc's sin and cos err by "~0.55" ulp, and by 0.548 in the worst of their ranges. Here the
/// terms after the tangent are below 2^-12.7 of the result. Six roundings of them, and the series
/// from R^8 on, cost 0.0012 ulp.
RCC_ON_VECTORS Estimate<V> wave(Turn<V> Given, unsigned Ahead) {
  constexpr double Odd[] = {-1. / 6, 1. / 120, -1. / 5040}, Even[] = {-1. / 2, 1. / 24, -1. / 720};
  auto [R, Lost] = Given.Rest;
  Split<V> Height = lookUp<V>(Sines, bitsOf(Given.Shifted), Ahead);
  Split<V> Slope = lookUp<V>(Sines, bitsOf(Given.Shifted), Ahead + TableRows / 4);
  Split<V> Tangent = longFused(Slope.High, R, Height.High);
  V Small = fused(fused(-Height.High, R, Slope.High), Lost, fused(Slope.Low, R, Height.Low));
  V Z = R * R, Bend = fused(Slope.High * R, polynomial(Z, Odd), Height.High * polynomial(Z, Even));
  return {Tangent.High,
          fused(Z, Bend, Small + Tangent.Low),
          Given.IsUsual & (magnitude(Tangent.High) >= Given.Least),
          {leadingPlace(Tangent.High * 1.001), 0.052 * Ulp}};
}

/// `Given` is the turn of the magnitude of `X`.
RCC_ON_VECTORS Estimate<V> sine(V X, Turn<V> Given) {
  Estimate<V> Near = wave(Given, 0);
  Near.Scale = __builtin_elementwise_copysign(Near.Scale, X);
  return Near;
}

RCC_ON_VECTORS Estimate<V> sine(V X) { return sine(X, turnOf(magnitude(X))); }
RCC_ON_VECTORS Estimate<V> cosine(V X) { return wave(turnOf(magnitude(X)), TableRows / 4); }
RCC_ON_VECTORS Estimate<V> longSine(V X) { return sine(X, longTurnOf(magnitude(X))); }
RCC_ON_VECTORS Estimate<V> longCosine(V X) { return wave(longTurnOf(magnitude(X)), TableRows / 4); }

} // namespace estimate
} // namespace rcc::maths
