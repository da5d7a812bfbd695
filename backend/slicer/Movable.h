// Movable.h: whether the text of a nest can be taken apart and moved.
#pragma once

#include "backend/slicer/Nest.h"

namespace rcc::slicer {

/// Where things are in the main file.
struct Layout {
  /// Where the kernel goes.
  unsigned BeforeFunction = 0;
  Extract Whole, Body;
};

/// Refuses the nest unless its body would mean the same just before its function, given its
/// variables.
Layout checkMovable(Nest &Loops);

} // namespace rcc::slicer
