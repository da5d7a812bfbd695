// Prepare.h: brings the independent loops of a function into the form that the pass wants.
#pragma once

#include "llvm/IR/PassManager.h"

namespace rcc::widening {

/// Leaves marked loops testing at the top, and all loops simplified and in LCSSA form. Yields false
/// early if they are all of a kind that LLVM's vectoriser does as well, unless `TakesAll`.
bool prepare(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses, bool TakesAll);

} // namespace rcc::widening
