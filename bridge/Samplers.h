// Samplers.h: one draw from a distribution, by R's routine or by ours.
#pragma once

#include "bridge/Twister.h"
#include "rt_headers/rcc_random.h"

namespace rcc {

struct Distribution {
  rcc_distribution Family;
  double A, B;
};

/// From the state that GetRNGstate() has loaded.
double sampleInR(const Distribution &From);

/// What sampleInR() gives under R's default kinds. NaN if only R can tell; `Source` is then as it
/// was. A `Distribution` would pass through memory, which stalls a chain of draws.
double sample(Twister &Source, rcc_distribution Family, double A, double B);

/// Whether sample() knows the family, and these parameters are ordinary ones.
bool canSample(const Distribution &From);

/// The same as sample() for each of `Out`, but faster. False, with nothing drawn, if it cannot.
bool sampleIndices(Twister &Source, const Distribution &From, std::span<int> Out);

} // namespace rcc
