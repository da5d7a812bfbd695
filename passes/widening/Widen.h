// Widen.h: the pass that runs independent iterations in SIMD lanes.
#pragma once

#include "llvm/IR/PassManager.h"

namespace rcc {

/// Widens the loops that call rcc_independent(), where that is safe and pays, and removes the
/// calls.
class WidenPass : public llvm::PassInfoMixin<WidenPass> {
public:
  /// With `ForcedLanes`, every outermost loop that can be widened gets that many, whatever it
  /// costs.
  explicit WidenPass(unsigned ForcedLanes = 0) : ForcedLanes(ForcedLanes) {}

  llvm::PreservedAnalyses run(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses) const;

private:
  unsigned ForcedLanes;
};

/// For a module on which the pass does not run.
void removeMarks(llvm::Module &Module);

} // namespace rcc
