// Samplers.h: one draw from a distribution, by R's routine or by ours.
#pragma once

#include "bridge/random/Twister.h"
#include "rt_headers/rcc_random.h"

#include <climits>
#include <cmath>

namespace rcc {

/// From the state that GetRNGstate() has loaded.
double sampleInR(rcc_distribution Family, double A, double B);

/// Whether sample() knows the family, and these parameters are ordinary ones.
inline bool canSample(rcc_distribution Family, double A, double B) {
  // Within these, no draw overflows or is NaN.
  auto IsUsual = [](double Number) { return Number > 1e-100 && Number < 1e100; };
  auto IsCount = [](double Number) {
    return Number >= 0 && Number < INT_MAX && Number == static_cast<int>(Number);
  };
  switch (Family) {
  case RCC_RUNIF:
    return std::isfinite(B - A) && A < B;
  case RCC_RNORM:
  case RCC_RLOGIS:
    return std::isfinite(A) && IsUsual(B);
  case RCC_REXP:
  case RCC_RCHISQ:
    return IsUsual(A);
  case RCC_RT:
    return A >= 1 && IsUsual(A);
  case RCC_RGAMMA:
  case RCC_RWEIBULL:
    return IsUsual(A) && IsUsual(B);
  case RCC_RBETA:
    return A > 1 && B > 1 && IsUsual(A + B);
  case RCC_RBINOM:
    return IsCount(A) && B >= 0 && B <= 1 && A * std::fmin(B, 1 - B) < 30;
  case RCC_RINDEX:
  case RCC_RPOINT:
    return A >= 1 && IsCount(A);
  default:
    return false;
  }
}

/// What sampleInR() then gives under R's default kinds.
double sample(Twister &Source, rcc_distribution Family, double A, double B);

/// The same as sample() for each of `Out`, but faster.
void sampleAll(Twister &Source, rcc_distribution Family, double A, double B, std::span<int> Out);
void sampleAll(Twister &Source, rcc_distribution Family, double A, double B, std::span<double> Out);

} // namespace rcc
