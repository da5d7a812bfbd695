// Independence.h: shows that no iteration writes what another reads or writes.
#pragma once

#include "backend/slicer/Effects.h"

namespace rcc::slicer {

/// What is left to be tested when the nest is reached.
struct Proof {
  /// C conditions. Each is safe to evaluate if the nest has an iteration.
  std::vector<std::string> Tests;
  bool TestsSubscripts = false;
  bool TestsOverlap = false;
};

/// Forgets the subscripts whose provisos cannot be tested ahead of the nest.
void dropUntestable(const Nest &Loops, Effects &Found);

Proof proveIndependent(Nest &Loops, const Places &Memory, const Effects &Found);

} // namespace rcc::slicer
