// Flattened.h: subscripts that pack several counters into one, such as `i * columns + j`.
#pragma once

#include "backend/slicer/Nest.h"

namespace rcc::slicer {

/// A C condition under which two subscripts are only equal if the iterations numbered `Wanted` are
/// the same for both. Other sliced loops must be known to be in the same iteration. Absent if there
/// is no such condition that is likely to hold. `Sizes` are the invariants in loops' bounds.
std::optional<std::string> testDistinct(const Nest &Loops, const Polynomial &First,
                                        const Polynomial &Second, const std::set<SymbolID> &Wanted,
                                        const std::set<SymbolID> &Sizes);

} // namespace rcc::slicer
