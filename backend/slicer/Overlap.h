// Overlap.h: keeps apart the memory that a nest reaches from different bases.
#pragma once

#include "backend/slicer/Effects.h"

namespace rcc::slicer {

/// The C condition that what is written overlaps nothing else; absent if none is needed. The bases
/// whose subscripts it relies on are added to `Compared`. Refuses a nest that cannot be tested.
std::optional<std::string> testOverlap(Nest &Loops, const Places &Memory,
                                       llvm::ArrayRef<Access> Accesses,
                                       std::set<const Base *> &Compared);

} // namespace rcc::slicer
