// Replacements.h: an assignment through a replacement function that has a fast version.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

/// Absent, with nothing evaluated, if the target's function is not such a row.
std::optional<Value> lowerReplacementRow(Lowering &L, const Node &Assignment);

} // namespace rcc
