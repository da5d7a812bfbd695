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
  if (Family == RCC_RINDEX || Family == RCC_RPOINT)
    return A >= 1 && A <= INT_MAX && A == static_cast<int>(A);
  return std::isfinite(B - A) && (Family == RCC_RUNIF ? A < B : Family == RCC_RNORM && B > 0);
}

/// What sampleInR() then gives under R's default kinds.
double sample(Twister &Source, rcc_distribution Family, double A, double B);

/// The same as sample() for each of `Out`, but faster. False, with nothing drawn, if it cannot.
bool sampleAll(Twister &Source, rcc_distribution Family, double A, double B, std::span<int> Out);
bool sampleAll(Twister &Source, rcc_distribution Family, double A, double B, std::span<double> Out);

} // namespace rcc
