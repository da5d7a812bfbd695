// Overloads.h: what a builtin does with arguments that are not real vectors or matrices.
#pragma once

#include "frontend/lower/Calls.h"
#include "frontend/syntax/Builtin.h"

namespace rcc {

/// The function that lowers `Row` for these evaluated arguments, or null for its prelude body.
/// Gives up on strings, complex numbers, raw bytes and arrays that the row is not known to be right
/// for.
LowerFunction *overloadOf(Lowering &L, const Builtin &Row, llvm::MutableArrayRef<Actual> Actuals);

} // namespace rcc
