// Rewrite.h: writes the kernel of a nest, and the launch that takes the nest's place.
#pragma once

#include "backend/Compile.h"
#include "backend/slicer/Captures.h"
#include "backend/slicer/Independence.h"
#include "backend/slicer/Movable.h"

namespace rcc::slicer {

/// What the analysis found out about a nest that can be sliced.
struct Plan {
  std::vector<Reduction> Reductions;
  Proof Conditions;
  Estimate Iteration;
  /// It is launched however little work it does.
  bool IsForced = false;
  Layout Parts;
  Outline Moved;
};

std::array<Edit, 2> rewrite(Nest &Loops, const Plan &Slice, const SliceOptions &Options);

} // namespace rcc::slicer
