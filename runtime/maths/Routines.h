// Routines.h: picks the vector routine for each `rcc_simd_` function, and completes it.
//
// A file that includes this is compiled for one width of vector, which decides how vectors are
// passed. It must use no inline function of a library, or other files might end up with its copy.
//
// Lanes that a routine does not take, NA among them, get R's own result one at a time.
#pragma once

#include "runtime/maths/Approximations.h"
#include "runtime/maths/Exact.h"
#include "runtime/maths/VectorMaths.h"

namespace rcc::maths {

struct Pair {
  Four First, Second;
};

[[gnu::always_inline]] static inline Pair halvesOf(Eight X) {
  return {__builtin_shufflevector(X, X, 0, 1, 2, 3), __builtin_shufflevector(X, X, 4, 5, 6, 7)};
}

[[gnu::always_inline]] static inline Eight joined(Four First, Four Second) {
  return __builtin_shufflevector(First, Second, 0, 1, 2, 3, 4, 5, 6, 7);
}

namespace inexact {

RCC_ON_VECTORS Partial<V> exp(V X) { return approximate::exponential(X); }
RCC_ON_VECTORS Partial<V> log(V X) { return approximate::logarithm(X); }
RCC_ON_VECTORS Partial<V> sin(V X) { return rounded(estimate::longSine(X)); }
RCC_ON_VECTORS Partial<V> cos(V X) { return rounded(estimate::longCosine(X)); }
RCC_ON_VECTORS Partial<V> power(V X, V Y) { return rounded(estimate::power(X, Y)); }

template <typename V> static Partial<V> raiseTo(V X, double Y) {
  const int Halves = estimate::halvesIn(Y);
  return Halves != 0 ? rounded(estimate::smallPower<false>(X, Halves)) : power(X, splat<V>(Y));
}

/// The exponents differ only if the lanes belong to a loop around the vector.
RCC_ON_VECTORS Partial<V> raise(V X, V Y) {
  Partial<V> Result;
  [[clang::always_inline]] Result = raiseTo(X, Y[0]);
  if (!isAll(Y == Y[0])) [[unlikely]]
    for (int Lane = 1; Lane < LaneCount<V>; ++Lane) {
      Partial<V> Own = raiseTo(X, Y[Lane]);
      Result.Value[Lane] = Own.Value[Lane];
      Result.IsUsual[Lane] = Own.IsUsual[Lane];
    }
  return Result;
}

/// Rounding z^2 would be magnified by z^2, so that error is found exactly, and taken out by the
/// first term of the Taylor series.
RCC_ON_VECTORS Partial<V> pnorm(V Z) {
  constexpr double Underflow = 37.5;
  V Distance = magnitude(Z) < Underflow ? magnitude(Z) : splat<V>(Underflow);
  Split<V> Exponent = exactProduct(Distance, -0.5 * Distance);
  V Ratio = approximate::tailRatio(Distance);
  V Tail = exp(Exponent.High).Value * fused(Exponent.Low, Ratio, Ratio);
  return {Z == 0 ? splat<V>(0.5) : Z > 0 ? 1 - Tail : Tail, Z > -Underflow};
}

/// Here too, the rounding error of z^2 is taken out afterwards.
RCC_ON_VECTORS Partial<V> dnorm(V X, V Mean, V Deviation) {
  V Z = (X - Mean) / Deviation, Height = NormalPeak / Deviation;
  Split<V> Exponent = exactProduct(Z, -0.5 * Z);
  Partial<V> Bell = exp(Exponent.High);
  V Result = Bell.Value * fused(Exponent.Low, Height, Height);
  auto Vanishes = (Bell.Value == 0) & (Result == 0) & (Deviation > 0);
  return {Result, Bell.IsUsual & (((Result >= __DBL_MIN__) & (Result <= __DBL_MAX__)) | Vanishes)};
}

} // namespace inexact

template <typename V, auto Scalar, auto Exact, auto Inexact> struct Entries;

/// The entry points of a function whose scalar routine takes `Number...`. Each jumps to a function
/// for exact results or to one for the others, so that neither pays for the other's stack frame.
template <typename V, typename... Number, double (*Scalar)(Number...), auto Exact, auto Inexact>
struct Entries<V, Scalar, Exact, Inexact> {
  template <typename> using Lanes = V;

  /// A doubtful lane costs a mispredicted branch, so nothing else here may stall. The result is
  /// blended in, since a vector cannot be loaded straight after a store to one of its lanes.
  [[gnu::always_inline]] static V redone(V Value, unsigned Left, Lanes<Number>... Given) {
    Mask<V> Numbers;
    for (int Lane = 0; Lane < LaneCount<V>; ++Lane)
      Numbers[Lane] = Lane;
    for (; __builtin_expect(Left != 0, 0); Left &= Left - 1) {
      const int Lane = __builtin_ctz(Left);
      Value = Numbers == Lane ? splat<V>(Scalar(Given[Lane]...)) : Value;
    }
    return Value;
  }

  [[gnu::noinline]] static V seldomRedone(V Value, unsigned Left, Lanes<Number>... Given) {
    return redone(Value, Left, Given...);
  }

  /// `Loose` has a bit for each lane that need not be exact. Lanes differ in that only if they
  /// belong to a loop around the vector.
  template <bool AreAllExact>
  [[gnu::always_inline]] static V compute(unsigned Loose, Lanes<Number>... Given) {
    constexpr unsigned All = (1U << LaneCount<V>)-1;
    if constexpr (AreAllExact) {
      if (!HasExactLanes) [[unlikely]]
        return seldomRedone(V{}, All, Given...);
      auto [Value, IsSure] = Exact(Given...);
      return redone(Value, missingFrom(IsSure), Given...);
    } else {
      auto [Value, IsUsual] = Inexact(Given...);
      if (Loose == All && isAll(IsUsual)) [[likely]]
        return Value;
      return seldomRedone(Value, missingFrom(IsUsual) | (All ^ Loose), Given...);
    }
  }

  [[gnu::noinline]] static double inexactOne(Number... Given) {
    auto [Value, IsUsual] = Inexact(splat<V>(Given)...);
    return IsUsual[0] != 0 ? Value[0] : Scalar(Given...);
  }

  static double inOneLane(Number... Given, double IsExact) {
    return IsExact != 0 ? Scalar(Given...) : inexactOne(Given...);
  }

  template <bool AreAllExact>
  [[gnu::noinline]] static V whole(unsigned Loose, Lanes<Number>... Given) {
    return compute<AreAllExact>(Loose, Given...);
  }

  static V inLanes(Lanes<Number>... Given, V IsExact) {
    const unsigned Loose = missingFrom(IsExact != 0);
    return Loose == 0 ? whole<true>(Loose, Given...) : whole<false>(Loose, Given...);
  }

  template <typename> using Half = Four;

  template <bool AreAllExact>
  [[gnu::noinline]] static Four halved(Four *SecondResult, unsigned Loose, Half<Number>... First,
                                       Half<Number>... Second) {
    Pair Both = halvesOf(compute<AreAllExact>(Loose, joined(First, Second)...));
    *SecondResult = Both.Second;
    return Both.First;
  }

  static Four inPairs(Four *SecondResult, Half<Number>... First, Four FirstExact,
                      Half<Number>... Second, Four SecondExact) {
    const unsigned Loose = missingFrom(joined(FirstExact, SecondExact) != 0);
    return Loose == 0 ? halved<true>(SecondResult, Loose, First..., Second...)
                      : halved<false>(SecondResult, Loose, First..., Second...);
  }
};

template <typename Own, typename InEight> static Routine routineOf() {
  return {reinterpret_cast<void (*)()>(Own::inOneLane), reinterpret_cast<void (*)()>(Own::inLanes),
          reinterpret_cast<void (*)()>(InEight::inPairs)};
}

template <typename V> static Routines routinesFor() {
#define RCC_ENTRIES(Name)                                                                          \
  routineOf<Entries<V, scalar::Name, exact::Name<V>, inexact::Name<V>>,                            \
            Entries<Eight, scalar::Name, exact::Name<Eight>, inexact::Name<Eight>>>(),
  return {{RCC_SIMD_FUNCTIONS(RCC_ENTRIES)}};
#undef RCC_ENTRIES
}

} // namespace rcc::maths
