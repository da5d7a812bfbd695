// Marks.h: the calls that tell the pass about a loop, and that compute nothing.
#pragma once

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"

namespace rcc::widening {

/// The calls of rcc_independent(counter, holds) in `F`.
llvm::SmallVector<llvm::CallInst *> independenceMarks(const llvm::Function &F);

/// The one that speaks of this loop, or null.
const llvm::CallInst *independenceMark(const llvm::Loop &Whole);

/// Puts a mark on each edge of the loop that is expected hardly ever to be taken.
void markRareEdges(llvm::ArrayRef<llvm::BasicBlock *> Blocks);
bool marksRarity(const llvm::Instruction &I);
/// The same, for an edge that a long loop is still sure to take.
bool marksRecurrence(const llvm::Instruction &I);

void eraseMarks(llvm::Function &F);

/// The instruction is a mark, or informs the optimiser in some other way.
bool isHint(const llvm::Instruction &I);

/// The test of `rcc_attention`, or the call of rcc_poll(). Once serves all lanes.
bool isPoll(const llvm::Instruction &I);
bool callsPoll(const llvm::BasicBlock &Block);

} // namespace rcc::widening
