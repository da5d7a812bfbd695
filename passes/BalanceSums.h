// BalanceSums.h: spreads the additions of compensated sums over all the CPU's arithmetic units.
#pragma once

#include "llvm/IR/PassManager.h"

namespace rcc {

/// For a CPU with fused multiply-add, after LLVM's own optimisations. No result changes.
struct BalanceSumsPass : llvm::PassInfoMixin<BalanceSumsPass> {
  static llvm::PreservedAnalyses run(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);
};

} // namespace rcc
