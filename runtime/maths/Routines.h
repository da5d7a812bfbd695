// Routines.h: picks the vector routine for each `rcc_simd_` function, and completes it.
//
// A file that includes this is compiled for one width of vector, which decides how vectors are
// passed. It must use no inline function of a library, or other files might end up with its copy.
//
// SLEEF's sin and cos and libmvec's erfc are quick and accurate enough; Elementary.h has the rest.
// Lanes that a routine does not take, NA among them, get R's own result one at a time.
#pragma once

// Without AVX-512, eight lanes pass only between the static functions of one file.
#pragma clang diagnostic ignored "-Wpsabi"

#include "runtime/maths/Elementary.h"
#include "runtime/maths/VectorMaths.h"

namespace rcc::maths {

using Four = double __attribute__((vector_size(4 * sizeof(double))));
using Eight = double __attribute__((vector_size(8 * sizeof(double))));

// In SLEEF's other forms, a large argument in one lane changes the rounding in the rest.
Four librarySin(Four) __asm__("Sleef_finz_sind4_u10avx2");
Four libraryCos(Four) __asm__("Sleef_finz_cosd4_u10avx2");
Four libraryErfc(Four) __asm__("_ZGVdN4v_erfc");

struct Pair {
  Four First, Second;
};

[[gnu::always_inline]] static inline Pair halvesOf(Eight X) {
  return {__builtin_shufflevector(X, X, 0, 1, 2, 3), __builtin_shufflevector(X, X, 4, 5, 6, 7)};
}

[[gnu::always_inline]] static inline Eight joined(Four First, Four Second) {
  return __builtin_shufflevector(First, Second, 0, 1, 2, 3, 4, 5, 6, 7);
}

[[gnu::always_inline]] static inline Eight byHalves(Four (*Function)(Four), Eight X) {
  return joined(Function(halvesOf(X).First), Function(halvesOf(X).Second));
}

/// libmvec does not promise that its eight lanes round like its four.
static inline Eight libraryErfc(Eight X) { return byHalves(libraryErfc, X); }
#ifdef __AVX512F__
Eight librarySin(Eight) __asm__("Sleef_finz_sind8_u10avx512f");
Eight libraryCos(Eight) __asm__("Sleef_finz_cosd8_u10avx512f");
#else
static inline Eight librarySin(Eight X) { return byHalves(librarySin, X); }
static inline Eight libraryCos(Eight X) { return byHalves(libraryCos, X); }
#endif

template <typename V> constexpr int LaneCount = sizeof(V) / sizeof(double);

RCC_ON_VECTORS bool isAll(V Mask) { return __builtin_reduce_and(Mask) < 0; }

// NOLINTBEGIN(misc-redundant-expression): `X == X` is false of NA.
namespace inexact {

RCC_ON_VECTORS Partial<V> exp(V X) { return exponential(X); }
RCC_ON_VECTORS Partial<V> log(V X) { return logarithm(X); }
RCC_ON_VECTORS Partial<V> sin(V X) { return {librarySin(X), X == X}; }
RCC_ON_VECTORS Partial<V> cos(V X) { return {libraryCos(X), X == X}; }
RCC_ON_VECTORS Partial<V> power(V X, V Y) { return maths::power(X, Y); }

template <typename V> static Partial<V> raiseTo(V X, double Y) {
  constexpr double LargestSmall = 16;
  bool IsSmall = __builtin_fabs(Y) <= LargestSmall && Y != 0 && static_cast<int>(2 * Y) == 2 * Y;
  return IsSmall ? smallPower(X, static_cast<int>(2 * Y)) : maths::power(X, splat<V>(Y));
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

/// erfc(-z / sqrt(2)) / 2. In the lower tail, rounding the argument would be magnified by z^2, so
/// that rounding error is found exactly, and taken out by the first term of the Taylor series.
RCC_ON_VECTORS Partial<V> pnorm(V Z) {
  constexpr double High = -0x1.6a09e667f3bcdp-1, Low = 0x1.bdd3413b26456p-55; // Sum: -1 / sqrt(2).
  constexpr double Underflow = -37.5;
  V T = Z * High, Lost = fused(Z, High, -T) + Z * Low, Half = libraryErfc(T) * 0.5;
  return {T > 1 ? Half - Half * (2 * T * Lost) : Half, Z > Underflow};
}

/// Here too, the rounding error of z^2 is taken out afterwards.
RCC_ON_VECTORS Partial<V> dnorm(V X, V Mean, V Deviation) {
  constexpr double Peak = 0x1.9884533d43651p-2; // 1 / sqrt(2 pi)
  V Z = (X - Mean) / Deviation, Height = Peak / Deviation;
  Split<V> Exponent = exactProduct(Z, -0.5 * Z);
  Partial<V> Bell = exponential(Exponent.High);
  V Result = Bell.Value * fused(Exponent.Low, Height, Height);
  auto Vanishes = (Bell.Value == 0) & (Result == 0) & (Deviation > 0);
  return {Result, Bell.IsUsual & (isPositiveNormal(Result) | Vanishes)};
}

} // namespace inexact
// NOLINTEND(misc-redundant-expression)

template <typename V, auto Scalar, auto Vector> struct Entries;

/// The entry points of a function whose scalar routine takes `Number...`.
template <typename V, typename... Number, double (*Scalar)(Number...), auto Vector>
struct Entries<V, Scalar, Vector> {
  template <typename> using Lanes = V;

  [[gnu::noinline]] static V finish(V Value, decltype(V{} < V{}) IsUsual, Lanes<Number>... Given) {
    for (int Lane = 0; Lane < LaneCount<V>; ++Lane)
      if (IsUsual[Lane] == 0)
        Value[Lane] = Scalar(Given[Lane]...);
    return Value;
  }

  [[gnu::always_inline]] static V inLanes(Lanes<Number>... Given, V Exact) {
    auto [Value, IsUsual] = Vector(Given...);
    IsUsual &= Exact == 0;
    return isAll(IsUsual) ? Value : finish(Value, IsUsual, Given...);
  }

  static double inOneLane(Number... Given, double Exact) {
    if (Exact != 0)
      return Scalar(Given...);
    auto [Value, IsUsual] = Vector(splat<V>(Given)...);
    return IsUsual[0] != 0 ? Value[0] : Scalar(Given...);
  }

  template <typename> using Half = Four;

  static Four inPairs(Four *SecondResult, Half<Number>... First, Four FirstExact,
                      Half<Number>... Second, Four SecondExact) {
    Pair Both = halvesOf(inLanes(joined(First, Second)..., joined(FirstExact, SecondExact)));
    *SecondResult = Both.Second;
    return Both.First;
  }
};

template <typename Own, typename InEight> static Routine routineOf() {
  return {reinterpret_cast<void (*)()>(Own::inOneLane), reinterpret_cast<void (*)()>(Own::inLanes),
          reinterpret_cast<void (*)()>(InEight::inPairs)};
}

template <typename V> static Routines routinesFor() {
#define RCC_ENTRIES(Name)                                                                          \
  routineOf<Entries<V, exact::Name, inexact::Name<V>>,                                             \
            Entries<Eight, exact::Name, inexact::Name<Eight>>>(),
  return {{RCC_SIMD_FUNCTIONS(RCC_ENTRIES)}};
#undef RCC_ENTRIES
}

} // namespace rcc::maths
