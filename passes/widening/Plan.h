// Plan.h: all that is known about a loop before it is widened, and how each instruction will be.
#pragma once

#include "passes/widening/Divergence.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"

namespace rcc::widening {

enum class Method : std::uint8_t {
  Dropped,     ///< A hint or a terminator.
  Merged,      ///< A phi, which the edges into its block assign.
  Carried,     ///< After everything else, for one lane after another.
  Once,        ///< On scalars: the result is uniform or strided.
  Elementwise, ///< By the same operation on vectors.
  Rearranged,  ///< It only picks among the parts of short vectors.
  Consecutive, ///< A load or a store of adjacent elements, upwards or downwards.
  Scattered,   ///< Any other load or store.
  Routine,     ///< By the callee's vector form.
  EachLane,    ///< By calling it for each active lane.
  Impossible,
};

/// These give the same bits on vectors, and cannot fail. Others, like exp, are calls of libm.
bool isExactOnVectors(llvm::Intrinsic::ID Which);

/// A short vector, such as an `rcc_double4`, is widened as that many separate values.
unsigned partsOf(const llvm::Type *Ty);

/// What a load yields, a store writes, or another instruction computes.
llvm::Type *dataTypeOf(const llvm::Instruction &I);

struct Plan {
  Plan(Body Found, const llvm::TargetTransformInfo &Target, const llvm::TargetLibraryInfo &Library)
      : Loop(std::move(Found)), Path(Loop), Shapes(Loop, Path), Target(Target), Library(Library) {}
  Plan(const Plan &) = delete;
  Plan &operator=(const Plan &) = delete;

  Method methodOf(const llvm::Instruction &I) const;
  /// An instruction that lanes cannot do, or null.
  const llvm::Instruction *findObstacle() const;
  /// Whether `I` computes or moves data in lanes.
  bool usesVectors(const llvm::Instruction &I) const;
  /// The lanes of the callee's widest vector form that has at most `Most`; or 0.
  unsigned routineLanes(const llvm::CallInst &Call, unsigned Most) const;

  const Body Loop;
  Route Path;
  const Divergence Shapes;
  const llvm::TargetTransformInfo &Target;
  const llvm::TargetLibraryInfo &Library;

  unsigned Lanes = 0;
  unsigned FewestLanes = 1; ///< Fewer iterations than this are left to the scalar loop.
};

} // namespace rcc::widening
