// Carried.h: the part of a loop that depends on earlier iterations.
#pragma once

#include "passes/widening/Values.h"

namespace rcc::widening {

class CarriedValues {
public:
  /// Adds phis to the loop, which must be widened with the rest. The scalar loop does not use them.
  explicit CarriedValues(const Body &Loop);

  /// Emits the carried instructions for the first `Count` lanes, in order. Yields what each carried
  /// phi of the header holds afterwards.
  llvm::DenseMap<llvm::PHINode *, llvm::Value *> emit(llvm::IRBuilder<> &B, Values &Lanes,
                                                      llvm::Value *Count) const;

private:
  /// For a carried phi: the number of the edge that a lane came by, and the value that came with it
  /// unless that is carried too.
  struct Arrival {
    llvm::PHINode *Edge, *Fresh;
  };

  bool isCarried(llvm::Value *Used) const;

  const Body &Loop;
  llvm::DenseMap<const llvm::Instruction *, Arrival> Arrivals;
};

} // namespace rcc::widening
