// Values.h: what stands for each of a loop's values in its widened copy.
#pragma once

#include "passes/widening/Plan.h"

#include "llvm/IR/IRBuilder.h"

namespace rcc::widening {

/// It writes code where its builder stands. A mask is a vector of `i1`, true in the active lanes.
class Values {
public:
  Values(const Plan &Chosen, llvm::IRBuilder<> &B) : Chosen(Chosen), B(B), Lanes(Chosen.Lanes) {}

  /// Does what `I` does, for the lanes of `Mask`. Phis and carried instructions are the caller's.
  void widen(llvm::Instruction &I, llvm::Value *Mask);

  /// If not null, the mask is that of the whole group, and this tells whether it has all its lanes.
  llvm::Value *IsFull = nullptr;

  /// A scalar for a uniform or strided value, and otherwise the vector of one part.
  void define(llvm::Value *Original, unsigned Part, llvm::Value *New) {
    Copies[{Original, Part}] = New;
  }

  /// A uniform value, or a strided one in lane 0, which need not be active.
  llvm::Value *scalar(llvm::Value *Original) const;
  llvm::Value *wide(llvm::Value *Original, unsigned Part = 0);
  llvm::Value *inLane(llvm::Value *Original, llvm::Value *Lane);

  llvm::VectorType *wideType(const llvm::Type *Ty) const;
  /// 0, `Stride`, 2 * `Stride`...
  llvm::Constant *steps(llvm::Type *Integer, std::int64_t Stride) const;
  /// One bit for each lane.
  llvm::Value *bitsOf(llvm::Value *Mask) { return B.CreateBitCast(Mask, B.getIntNTy(Lanes)); }
  llvm::Value *any(llvm::Value *Mask) { return B.CreateIsNotNull(bitsOf(Mask)); }

  llvm::BasicBlock *newBlock(llvm::StringRef Name) const;
  /// A place on the stack.
  llvm::AllocaInst *newSlot(llvm::Type *Ty) const;

private:
  llvm::Value *once(llvm::Instruction &I, llvm::Value *Mask);
  llvm::Value *elementwise(llvm::Instruction &I, unsigned Part, llvm::Value *Mask);
  llvm::Value *rearranged(llvm::Instruction &I, unsigned Part);

  // Memory.cpp
  llvm::Value *consecutive(llvm::Instruction &I, llvm::Value *Mask);
  llvm::Value *scattered(llvm::Instruction &I, unsigned Part, llvm::Value *Mask);

  // Calls.cpp
  llvm::Value *byRoutine(llvm::CallInst &Call, llvm::Value *Mask);
  llvm::Value *forEachLane(llvm::CallInst &Call, llvm::Value *Mask);

  const Plan &Chosen;
  llvm::IRBuilder<> &B;
  const unsigned Lanes;
  llvm::DenseMap<std::pair<llvm::Value *, unsigned>, llvm::Value *> Copies;
};

/// Inserts a copy of `I` that keeps only the metadata which is true of any iteration.
llvm::Instruction *insertCopy(llvm::IRBuilder<> &B, const llvm::Instruction &I);

} // namespace rcc::widening
