// Cost.h: whether lanes pay, and how many.
#pragma once

#include "passes/widening/Plan.h"

namespace rcc::widening {

struct Estimate {
  unsigned Lanes = 0;       ///< None, if the loop is better left to LLVM.
  unsigned FewestLanes = 1; ///< With fewer active, the scalar loop is quicker.
  double Saving = 0;        ///< For one call of the function, so that loops can be compared.
};

Estimate estimate(const Plan &Made, llvm::FunctionAnalysisManager &Analyses);

/// Whether some rounds of the loop call a vector routine, and others do not. LLVM's vectoriser
/// would call it for all lanes, even if none wants it, and on numbers that may be outside its
/// range.
bool callsRoutineInArm(const llvm::Loop &Around, llvm::FunctionAnalysisManager &Analyses);

} // namespace rcc::widening
