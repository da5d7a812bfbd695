// Variates.h: the published methods by which R turns uniform numbers into other distributions.
//
// Each must use the same uniform numbers as R, and round in the same way. The parameters are those
// that canSample() accepts.
#pragma once

#include "bridge/random/Normal.h"
#include "bridge/random/Twister.h"

namespace rcc::variates {

/// Strictly between 0 and 1.
inline double uniformOf(std::uint32_t Word) {
  return Word != 0 ? Word * 0x1p-32 : 1.1641532185403984e-10; // What runif() gives for 0.
}

inline double uniform(Twister &Source) { return uniformOf(Source.next()); }

inline double normal(Twister &Source) {
  const double First = uniform(Source);
  return normalOf(First, uniform(Source));
}

double exponential(Twister &Source);
double gammaVariate(Twister &Source, double Shape, double Scale);
double betaVariate(Twister &Source, double First, double Second);
double binomial(Twister &Source, int Size, double Chance);

} // namespace rcc::variates
