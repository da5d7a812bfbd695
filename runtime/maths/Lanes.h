// Lanes.h: arithmetic on vectors of doubles of any width, for CPUs with fused multiply-add.
#pragma once

// Without AVX-512, eight lanes pass only between the static functions of one file.
#pragma clang diagnostic ignored "-Wpsabi"

// Static, because each file that includes this is compiled for a different CPU.
#define RCC_ON_VECTORS template <typename V> [[gnu::always_inline]] static inline

namespace rcc::maths {

template <int Count> using Doubles [[gnu::vector_size(Count * sizeof(double))]] = double;
using Four = Doubles<4>;
using Eight = Doubles<8>;

template <typename V> constexpr int LaneCount = sizeof(V) / sizeof(double);
/// All ones in some lanes of a `V`, and zeros in the rest.
template <typename V> using Mask = decltype(V{} < V{});

/// A function's value in the lanes that it takes. The scalar routine must do the rest.
template <typename V> struct Partial {
  V Value;
  Mask<V> IsUsual;
};

/// A number as the sum of two, of which the second is far smaller.
template <typename V> struct Split {
  V High, Low;
};

/// Adding this rounds to a whole number, and leaves that in the low bits.
constexpr double Shifter = 0x1.8p52;
/// log(2) in two parts. The first is a multiple of 2^-42, so any exponent times it is exact.
constexpr double Ln2High = 0x1.62e42fefa38p-1, Ln2Low = 0x1.ef35793c7673p-45;
/// Between this and its negative, exp() is a normal number.
constexpr double LargestExponent = 708;
/// Below this, exp() is zero. That is common in kernel sums, so it must not be slow.
constexpr double VanishingExponent = -746;

RCC_ON_VECTORS V splat(double Number) { return Number - V{}; }
RCC_ON_VECTORS V magnitude(V X) { return __builtin_elementwise_abs(X); }
RCC_ON_VECTORS V fused(V A, V B, V C) { return __builtin_elementwise_fma(A, B, C); }
RCC_ON_VECTORS V fused(V A, double B, V C) { return fused(A, splat<V>(B), C); }
RCC_ON_VECTORS V fused(V A, double B, double C) { return fused(A, splat<V>(B), splat<V>(C)); }

RCC_ON_VECTORS auto bitsOf(V X) {
  using Bits = unsigned long long __attribute__((vector_size(sizeof(V))));
  return __builtin_bit_cast(Bits, X);
}

/// A bit for each lane of a mask that is not set.
RCC_ON_VECTORS unsigned missingFrom(V Lanes) {
  using Flags = bool __attribute__((ext_vector_type(LaneCount<V>)));
  using Word = unsigned _BitInt(LaneCount<V>);
  return __builtin_bit_cast(Word, __builtin_convertvector(Lanes >= 0, Flags));
}

RCC_ON_VECTORS bool isAll(V Lanes) { return missingFrom(Lanes) == 0; }

/// The power of two at or below the magnitude of `X`, which is 2^52 of its last places.
RCC_ON_VECTORS V leadingPlace(V X) { return __builtin_bit_cast(V, bitsOf(X) & (0x7ffULL << 52U)); }

/// A number as 2^K M.
template <typename V> struct Binade {
  V K, M;
  Mask<V> IsUsual;             ///< It is positive and normal, and K is at most 1023.
  decltype(bitsOf(V{})) Place; ///< The last 52 bits count the doubles from the least M to this one.
};

/// M is from the double with the bits `Least`, which is below 1, up to twice that.
RCC_ON_VECTORS Binade<V> binadeOf(V X, long long Least) {
  // With 1024 for the exponent's bias, an infinity carries into the sign.
  const long long Offset = (1024LL << 52) - Least;
  auto Moved = bitsOf(X) + Offset;
  return {__builtin_bit_cast(V, (Moved >> 52U) | bitsOf(splat<V>(0x1p52))) - (0x1p52 + 1024),
          __builtin_bit_cast(V, (Moved & 0xfffffffffffffULL) + Least),
          __builtin_bit_cast(Mask<V>, Moved) >= Offset + (1LL << 52), Moved};
}

/// Estrin's scheme, whose chain of dependent steps is short. The constant term comes first.
template <int First, int Count, typename V, int Length>
[[gnu::always_inline]] static inline V terms(V X, const double (&Factors)[Length]) {
  if constexpr (Count == 1) {
    return splat<V>(Factors[First]);
  } else {
    constexpr int Half = Count > 8 ? 8 : Count > 6 ? 4 : Count > 2 ? 2 : 1;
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

RCC_ON_VECTORS Split<V> exactProduct(V A, V B) { return {A * B, fused(A, B, -(A * B))}; }

/// `Larger` must be a multiple of the last place of `Smaller`, as it is if it is no smaller.
RCC_ON_VECTORS Split<V> exactSum(V Larger, V Smaller) {
  V Sum = Larger + Smaller;
  return {Sum, (Larger - Sum) + Smaller};
}

/// A B + C to 105 bits, if that is within a factor of two of `C`, or `C` is zero.
RCC_ON_VECTORS Split<V> longFused(V A, V B, V C) {
  V Sum = fused(A, B, C);
  return {Sum, fused(A, B, C - Sum)};
}

RCC_ON_VECTORS Split<V> product(Split<V> A, Split<V> B) {
  Split<V> Leading = exactProduct(A.High, B.High);
  return {Leading.High, fused(A.High, B.Low, fused(A.Low, B.High, Leading.Low))};
}

} // namespace rcc::maths
