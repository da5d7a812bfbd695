// Emit.h: writes the widened copies of a function's loops.
#pragma once

#include "passes/widening/Plan.h"

namespace rcc::widening {

/// No loop may be inside another. The plans, and all analyses of `F`, are stale afterwards.
void emit(llvm::Function &F, llvm::ArrayRef<std::unique_ptr<Plan>> Plans);

} // namespace rcc::widening
