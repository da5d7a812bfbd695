// Approximations.h: exp and log on vectors of doubles, to about an ulp; and the normal tail.
//
// With no table and no second part, they are quicker than those of Estimates.h. A lane's result
// depends on that lane alone, and not on the width of the vector.
//
// The polynomials interpolate at Chebyshev points. bench/maths.R measures the errors.
#pragma once

#include "runtime/maths/Lanes.h"

namespace rcc::maths::approximate {

RCC_ON_VECTORS Partial<V> exponential(V X) {
  constexpr double Rest[] = {0x1.0000000000001p-1,  0x1.5555555555556p-3,  0x1.5555555553d5ep-5,
                             0x1.11111111109b2p-7,  0x1.6c16c1788dc33p-10, 0x1.a01a01a7c54aep-13,
                             0x1.a019b905bafb1p-16, 0x1.71de0da9d06acp-19, 0x1.28918e390a71ep-22,
                             0x1.af38b4925be09p-26}; // (exp(r) - 1 - r) / r^2
  V Shifted = fused(X, 0x1.71547652b82fep0, Shifter + 1023), N = Shifted - (Shifter + 1023);
  V Scale = __builtin_bit_cast(V, bitsOf(Shifted) << 52U);
  V R = fused(N, -Ln2Low, fused(N, -Ln2High, X));
  V Result = fused(fused(R * R, polynomial(R, Rest), R), Scale, Scale);
  auto Vanishes = X < VanishingExponent;
  return {Vanishes ? V{} : Result, (magnitude(X) < LargestExponent) | Vanishes};
}

/// log(1 + f) = 2 atanh(s) for s = f / (2 + f). As 2 s = f - s f, it is f and a small correction.
RCC_ON_VECTORS Partial<V> logarithm(V X) {
  constexpr double Rest[] = {0x1.5555555555558p-1, 0x1.99999999952ccp-2, 0x1.2492492df3ba9p-2,
                             0x1.c71c62e26212ep-3, 0x1.7462b58e4403ap-3, 0x1.39fe42e9d4a8ap-3,
                             0x1.2b59b70eb76c5p-3}; // (2 atanh(s) - 2 s) / s^3, in s^2
  constexpr long long RootHalf = 0x3fe6a09e667f3bcd;
  auto [K, M, IsUsual, Place] = binadeOf(X, RootHalf);
  V F = M - 1, S = F / (M + 1), Z = S * S;
  V Correction = fused(S, fused(Z, polynomial(Z, Rest), -F), K * Ln2Low);
  return {fused(K, Ln2High, F + Correction), IsUsual};
}

/// pnorm(-x) exp(x^2 / 2), for x from 0 to 37.5. Times x + 4, it is smooth in (x - 4) / (x + 4).
RCC_ON_VECTORS V tailRatio(V X) {
  constexpr double Scaled[] = {
      0x1.82b4bb8c94dcep-1,  -0x1.373e3a893c287p-1,  0x1.8c6dbf2cfc2f1p-2,   -0x1.7dff2bff688b3p-3,
      0x1.eec4cc3e46a09p-5,  -0x1.ee276103424b5p-8,  -0x1.c81719cc42ae0p-9,  0x1.ab825f7b5f767p-10,
      0x1.17a4a7a8599d1p-13, -0x1.e4a414e805678p-13, -0x1.001317abef201p-19, 0x1.26cf7386747c1p-15,
      0x1.7feec36ed6bb4p-21, -0x1.8d32bcba7cc71p-18, -0x1.4fbedd1a81707p-21, 0x1.11a461dddd846p-20,
      0x1.1b65b05260d5ep-22, -0x1.4a11e4303736bp-23, -0x1.48652fbf99f41p-24, 0x1.e640a62e23598p-27,
      0x1.dbd8c7d39510bp-27, 0x1.cd4f8b1674119p-33,  -0x1.f4cc1d1b3fc73p-31};
  V Inverse = 1 / (X + 4);
  return polynomial(fused(X * Inverse, 2.0, -1.0), Scaled) * Inverse;
}

} // namespace rcc::maths::approximate
