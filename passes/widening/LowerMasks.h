// LowerMasks.h: the last step for a widened function, after LLVM's own optimisations.
#pragma once

#include "llvm/IR/PassManager.h"

namespace rcc {

/// The attribute of a function that has a widened loop.
constexpr llvm::StringLiteral WidenedAttribute = "rcc-widened";

struct LowerMasksPass : llvm::PassInfoMixin<LowerMasksPass> {
  static llvm::PreservedAnalyses run(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);
};

} // namespace rcc
