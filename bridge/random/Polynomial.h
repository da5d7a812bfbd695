// Polynomial.h: Horner's rule.
#pragma once

namespace rcc {

template <typename... Lower>
[[gnu::always_inline]] inline double polynomial(double X, double Highest, Lower... Coefficients) {
  ((Highest = Highest * X + Coefficients), ...);
  return Highest;
}

} // namespace rcc
