#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

/// Calls a closure that can call itself. Its arguments are bound in the frame that comes next.
Value callRecursive(Lowering &L, const Node &Call, const Value &Callee);

} // namespace rcc
