// UnrollTinyLoops.h: unrolls the scalar loops whose own branch is a large part of their work.
#pragma once

#include "llvm/IR/PassManager.h"

namespace rcc {

struct UnrollTinyLoopsPass : llvm::PassInfoMixin<UnrollTinyLoopsPass> {
  static llvm::PreservedAnalyses run(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);
};

} // namespace rcc
