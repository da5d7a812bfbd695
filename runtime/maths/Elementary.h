// Elementary.h: exp, log and powers on vectors of doubles, for CPUs with fused multiply-add.
//
// No library has these both within the rounding contract and three times as fast as glibc's scalar
// routines. They use no tables, since gathers are slow, and no branches. Each takes the usual
// arguments only, and marks the lanes that it leaves to the scalar routine. A lane's result depends
// on that lane alone, and not on the width of the vector.
//
// The polynomials interpolate at Chebyshev points. bench/maths.R measures the errors.
#pragma once

namespace rcc::maths {

/// `V` is a vector of doubles.
template <typename V> struct Partial {
  V Value;
  decltype(V{} < V{}) IsUsual; ///< All ones in the lanes where `Value` counts.
};

// Static, because each file that includes this is compiled for a different CPU.
#define RCC_ON_VECTORS template <typename V> [[gnu::always_inline]] static inline

RCC_ON_VECTORS V splat(double Number) { return Number - V{}; }
RCC_ON_VECTORS V magnitude(V X) { return __builtin_elementwise_abs(X); }
RCC_ON_VECTORS V fused(V A, V B, V C) { return __builtin_elementwise_fma(A, B, C); }
RCC_ON_VECTORS V fused(V A, double B, V C) { return fused(A, splat<V>(B), C); }
RCC_ON_VECTORS V fused(V A, double B, double C) { return fused(A, splat<V>(B), splat<V>(C)); }

RCC_ON_VECTORS auto bitsOf(V X) {
  using Bits = unsigned long long __attribute__((vector_size(sizeof(V))));
  return __builtin_bit_cast(Bits, X);
}

/// Estrin's scheme, whose chain of dependent steps is short. The constant term comes first.
template <int First, int Count, typename V, int Length>
[[gnu::always_inline]] static inline V terms(V X, const double (&Factors)[Length]) {
  if constexpr (Count == 1) {
    return splat<V>(Factors[First]);
  } else {
    constexpr int Half = Count > 8 ? 8 : Count > 4 ? 4 : Count > 2 ? 2 : 1;
    V Power = X;
    for (int Degree = 1; Degree < Half; Degree *= 2)
      Power *= Power;
    return fused(Power, terms<First + Half, Count - Half>(X, Factors),
                 terms<First, Half>(X, Factors));
  }
}

template <typename V, int Length>
[[gnu::always_inline]] static inline V polynomial(V X, const double (&Factors)[Length]) {
  return terms<0, Length>(X, Factors);
}

/// log(2) in two parts. Any exponent times the first is exact.
constexpr double Ln2High = 0x1.62e42fefa38p-1, Ln2Low = 0x1.ef35793c7673p-45;
/// Adding this rounds to a whole number, and leaves that in the low bits.
constexpr double Shifter = 0x1.8p52;
/// Between this and its negative, exp() is a normal number.
constexpr double LargestExponent = 708;

/// X = N log(2) + rest, with N whole.
template <typename V> struct Octave {
  V N, Scale; ///< `Scale` is 2^N.
};

RCC_ON_VECTORS Octave<V> octaveOf(V X) {
  V Shifted = fused(X, 0x1.71547652b82fep0, Shifter + 1023);
  return {Shifted - (Shifter + 1023), __builtin_bit_cast(V, bitsOf(Shifted) << 52U)};
}

RCC_ON_VECTORS Partial<V> exponential(V X) {
  constexpr double Rest[] = {0x1.0000000000001p-1,  0x1.5555555555556p-3,  0x1.5555555553d5ep-5,
                             0x1.11111111109b2p-7,  0x1.6c16c1788dc33p-10, 0x1.a01a01a7c54aep-13,
                             0x1.a019b905bafb1p-16, 0x1.71de0da9d06acp-19, 0x1.28918e390a71ep-22,
                             0x1.af38b4925be09p-26}; // (exp(r) - 1 - r) / r^2
  auto [N, Scale] = octaveOf(X);
  V R = fused(N, -Ln2Low, fused(N, -Ln2High, X));
  V Result = fused(fused(R * R, polynomial(R, Rest), R), Scale, Scale);
  auto Vanishes = X < -746; // Common in kernel sums, so it must not be slow.
  return {Vanishes ? V{} : Result, (magnitude(X) < LargestExponent) | Vanishes};
}

/// A positive normal number as 2^K M, with M within a factor of sqrt(2) of 1.
template <typename V> struct Binade {
  V K, M;
};

RCC_ON_VECTORS Binade<V> binadeOf(V X) {
  constexpr unsigned long long One = 0x3ff0000000000000, RootHalf = 0x3fe6a09e667f3bcd;
  auto Moved = bitsOf(X) + (One - RootHalf);
  return {__builtin_bit_cast(V, (Moved >> 52U) | bitsOf(splat<V>(0x1p52))) - (0x1p52 + 1023),
          __builtin_bit_cast(V, (Moved & 0xfffffffffffffULL) + RootHalf)};
}

RCC_ON_VECTORS auto isPositiveNormal(V X) { return (X >= __DBL_MIN__) & (X <= __DBL_MAX__); }

/// log(1 + f) = 2 atanh(s) for s = f / (2 + f). As 2 s = f - s f, it is f and a small correction.
RCC_ON_VECTORS Partial<V> logarithm(V X) {
  constexpr double Rest[] = {0x1.5555555555558p-1, 0x1.99999999952ccp-2, 0x1.2492492df3ba9p-2,
                             0x1.c71c62e26212ep-3, 0x1.7462b58e4403ap-3, 0x1.39fe42e9d4a8ap-3,
                             0x1.2b59b70eb76c5p-3}; // (2 atanh(s) - 2 s) / s^3, in s^2
  auto [K, M] = binadeOf(X);
  V F = M - 1, S = F / (M + 1), Z = S * S;
  V Correction = fused(S, fused(Z, polynomial(Z, Rest), -F), K * Ln2Low);
  return {fused(K, Ln2High, F + Correction), isPositiveNormal(X)};
}

/// A number as the sum of two, of which the second is far smaller.
template <typename V> struct Split {
  V High, Low;
};

RCC_ON_VECTORS Split<V> exactProduct(V A, V B) { return {A * B, fused(A, B, -(A * B))}; }

/// `Larger` must be zero, or no smaller than `Smaller`.
RCC_ON_VECTORS Split<V> exactSum(V Larger, V Smaller) {
  V Sum = Larger + Smaller;
  return {Sum, (Larger - Sum) + Smaller};
}

/// log(X) to about 64 bits: K log(2) + 2 s + 2/3 s^3 in two parts each, and the rest in one.
RCC_ON_VECTORS Split<V> longLogarithm(V X) {
  constexpr double Third = 0x1.5555555555555p-1, ThirdLow = 0x1.5555555555555p-55; // Sum: 2/3.
  constexpr double Rest[] = {0x1.999999999999ap-2, 0x1.2492492492522p-2, 0x1.c71c71c6ea994p-3,
                             0x1.745d177a9ceb8p-3, 0x1.3b1395cf37f73p-3, 0x1.1118c8814608cp-3,
                             0x1.df7ca824454dcp-4, 0x1.e02fc6837363bp-4}; // From s^5 on, in s^2
  auto [K, M] = binadeOf(X);
  V F = M - 1, S = F / (M + 1);
  // What s lacks is (f - 2 s - s f) / (2 + f), and the logarithm changes by 2 / (1 - s^2) times
  // that.
  V Lack = fused(-S, F, fused(S, -2, F));
  Split<V> Square = exactProduct(S, S), Cube = exactProduct(Square.High, S);
  V Z = Square.High, Slope = fused(1 - S, Z, 1 - S);
  Split<V> Cubic = exactProduct(Cube.High, splat<V>(Third));
  V Small =
      fused(fused(Square.Low, S, Cube.Low), Third, fused(K, Ln2Low, fused(Lack, Slope, Cubic.Low)));
  Split<V> Linear = exactSum(K * Ln2High, S + S), Leading = exactSum(Linear.High, Cubic.High);
  V Tail = fused(Cube.High, fused(Z, polynomial(Z, Rest), splat<V>(ThirdLow)),
                 Small + (Linear.Low + Leading.Low));
  return {Leading.High, Tail};
}

/// It errs by under a quarter of an ulp before the last rounding, so an exact result comes out so.
RCC_ON_VECTORS Partial<V> power(V X, V Y) {
  constexpr double Rest[] = {0x1p-1,
                             0x1.5555555555557p-3,
                             0x1.5555555555556p-5,
                             0x1.11111111100d8p-7,
                             0x1.6c16c16c162d2p-10,
                             0x1.a01a01abe9ce8p-13,
                             0x1.a01a01a6d9931p-16,
                             0x1.71de022bd5558p-19,
                             0x1.27e4db6121beep-22,
                             0x1.af4df5750ec30p-26,
                             0x1.1f730a202ec17p-29};
  Split<V> Parts = longLogarithm(magnitude(X)), Log = exactSum(Parts.High, Parts.Low);
  Split<V> Exponent = exactProduct(Y, Log.High);
  auto [N, Scale] = octaveOf(Exponent.High);
  V High = fused(N, -Ln2High, Exponent.High),
    Low = fused(N, -Ln2Low, fused(Y, Log.Low, Exponent.Low));
  V R = High + Low;
  Split<V> Linear = exactSum(splat<V>(1), High);
  V Mantissa = Linear.High + fused(R * R, polynomial(R, Rest), Linear.Low + Low);

  // A negative number has whole powers only, and its odd ones are negative.
  V Rounded = Y + Shifter;
  auto Sign = bitsOf(X) & (bitsOf(Rounded) << 63U);
  auto IsReal = (X > 0) | ((Rounded - Shifter == Y) & (magnitude(Y) < 0x1p50));
  return {Mantissa * __builtin_bit_cast(V, bitsOf(Scale) | Sign),
          IsReal & isPositiveNormal(magnitude(X)) & (magnitude(Exponent.High) < LargestExponent)};
}

RCC_ON_VECTORS Split<V> product(Split<V> A, Split<V> B) {
  Split<V> Leading = exactProduct(A.High, B.High);
  return {Leading.High, fused(A.High, B.Low, fused(A.Low, B.High, Leading.Low))};
}

/// X^(Halves / 2) by multiplying, for an exponent that is small and not zero.
RCC_ON_VECTORS Partial<V> smallPower(V X, int Halves) {
  const unsigned Count = (Halves < 0 ? -Halves : Halves) / 2;
  Split<V> Result = {Count > 0 ? X : splat<V>(1), V{}};
  for (int Bit = 30 - __builtin_clz(Count | 1U); Bit >= 0; --Bit) {
    Result = product(Result, Result);
    if ((Count >> Bit & 1U) != 0)
      Result = product(Result, {X, V{}});
  }
  if (Halves % 2 != 0)
    Result = product(Result, {__builtin_elementwise_sqrt(X), V{}});
  // Outside this range the low parts are lost.
  auto IsUsual = (magnitude(Result.High) > 1e-290) & (magnitude(Result.High) < 1e290);
  if (Halves > 0)
    return {Result.High + Result.Low, IsUsual | (X == 0)};
  V Inverse = 1 / Result.High;
  V Lack = fused(-Result.Low, Inverse, fused(-Result.High, Inverse, splat<V>(1)));
  return {fused(Lack, Inverse, Inverse), IsUsual};
}

} // namespace rcc::maths
