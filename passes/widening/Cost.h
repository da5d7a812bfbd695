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

} // namespace rcc::widening
