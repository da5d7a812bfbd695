// FunctionItems.h: the functions that a value holds: itself, or in short lists.
#pragma once

#include "bridge/r/RApi.h"

#include <array>

namespace rcc {

/// The positions that lead to an item, with -1 for each level that is not needed.
using ItemPath = std::array<int, 2>;

/// Visits each with its name, or "". `Value` may be null. Does not call into R.
void forEachFunctionIn(SEXP Value, llvm::function_ref<void(SEXP, ItemPath, const char *)> Visit);

/// Null if there is none.
SEXP functionAt(SEXP Value, ItemPath Path);

} // namespace rcc
