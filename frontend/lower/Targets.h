// Targets.h: calls of functions that are boxed values.
#pragma once

#include "frontend/lower/Calls.h"

namespace rcc {

/// Whether a search for the function of `Use` stops at a variable that has this boxed value.
bool stopsSearch(Lowering &L, const Node &Use, const Value &Held);

/// `Call`, for whichever of the program's targets `Callee` turns out to be. `Written` is the code
/// that gave it.
Value withTarget(Lowering &L, const Node &Written, const Value &Callee,
                 llvm::function_ref<Value(const Value &)> Call);

} // namespace rcc
