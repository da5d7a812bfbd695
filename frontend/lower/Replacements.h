// Replacements.h: assignments whose target is a call.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

/// `x$a[i] <- value`, `names(x) <- value` and so on. Gives the value.
Value lowerReplacement(Lowering &L, const Node &Assignment);

} // namespace rcc
