// Gate.h: the cheapest question that R's byte code can ask of C++.
//
//   for (i in x) if (<gate>) body else break
//
// A gate is a constant of the code that is 1 for as long as its count lasts. Reading it
// costs a fraction of a `.Call`. It is saved as a plain 0, so code that stands behind a gate
// never runs in a process that lacks its pointers.
#pragma once

#include "bridge/r/RApi.h"
#include "runtime/Sampler.h"

#include <cstdint>
#include <limits>

namespace rcc {

struct Countdown {
  std::int64_t Left = std::numeric_limits<std::int64_t>::max(); ///< Negative once it was 0.
  bool IsShortcut = false;
  sampler::Tag Tag = sampler::Idle; ///< Any other becomes the current one when the gate is read.
};

/// While it is set, the gates that were made `IsShortcut` are closed.
inline bool AreShortcutsClosed = false;

void registerGates(DllInfo *Library);

// For use inside callR().

/// The gate keeps `Owner` alive, which must do the same for `Count`. It must be protected.
SEXP makeGate(Countdown &Count, SEXP Owner);
/// Null unless it is a gate.
Countdown *countOf(SEXP Gate);

} // namespace rcc
