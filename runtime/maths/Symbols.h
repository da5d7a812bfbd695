// Symbols.h: what compiled code calls for vector maths.
#pragma once

#include "runtime/Loader.h"

namespace rcc {

/// Each `rcc_simd_` function, and those of its `_x4`, `_x4x2` and `_x8` forms that this CPU can
/// run.
std::vector<HostSymbol> mathsSymbols();

} // namespace rcc
