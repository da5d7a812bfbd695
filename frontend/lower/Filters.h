// Filters.h: the elements of a vector that pass a test.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

/// `First + i`, for each `i` below `Count` for which `Keep` holds.
Value positionsWhere(Lowering &L, Val Count, std::int64_t First,
                     llvm::function_ref<Val(Val Index)> Keep);

/// Those, from 0, at which `Mask` is TRUE. It may not have NA.
Value positionsInMask(Lowering &L, const Value &Mask);

/// The elements of `X` for which `Keep` holds.
Value compress(Lowering &L, const Value &X, llvm::function_ref<Val(Val Item, Val Index)> Keep);

} // namespace rcc
