// Stencils.h: a store that replaces most of a vector by a function of itself.
//
//   u[2:n] <- u[1:(n - 1)]
//
// Its result goes to new memory, together with the border that it leaves alone. That is less to
// copy than the result, which would otherwise need a temporary.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

/// A block of the shape `Selected`, at row `Top` and column `Left` of a matrix of the shape
/// `Whole`.
struct Window {
  Shape Whole, Selected;
  Val Top, Left;
};

/// Fills `Fresh` with the elements of `Old`, but for those in `Inside`, which `Source` gives.
void rebuild(Lowering &L, const Storage &Fresh, const Value &Old, const Window &Inside,
             llvm::function_ref<Val(Position)> Source);

} // namespace rcc
