// Collector.h: puts together what an apply function's calls give.
#pragma once

#include "frontend/builtins/Lower.h"

namespace rcc {

/// Whether it has `simplify = "array"`.
bool keepsExtents(const Invocation &Call);

/// What `Produce` gives for each index below `Count`, as a list or simplified as by sapply().
Value collect(Lowering &L, const Invocation &Call, Val Count,
              llvm::function_ref<Value(Val)> Produce);

} // namespace rcc
