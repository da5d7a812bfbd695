// UnrollTinyLoops.cpp: the little unrolling that is worth its time to compile.
//
//   x[seq(from, to, by = p)] <- FALSE      one store, one addition and one branch in each round
//
// LLVM's own unrolling is off, since it would also copy every vector loop and its remainder. This
// asks for it only on a counted loop that stores, was not vectorised, and is a few instructions
// long.
#include "passes/UnrollTinyLoops.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Scalar/LoopUnrollPass.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace rcc {
namespace {

constexpr unsigned MostInstructions = 9, Copies = 4;

bool isTiny(const Loop &Inner) {
  unsigned Count = 0;
  bool Stores = false;
  for (const BasicBlock *Block : Inner.blocks())
    for (const Instruction &I : *Block) {
      if (isa<CallInst>(I) || I.getType()->isVectorTy() || I.getType()->isX86_FP80Ty())
        return false;
      Count += !isa<PHINode, GetElementPtrInst, CastInst, BranchInst>(I);
      Stores |= isa<StoreInst>(I);
    }
  return Stores && Count <= MostInstructions;
}

} // namespace

PreservedAnalyses UnrollTinyLoopsPass::run(Function &F, FunctionAnalysisManager &Analyses) {
  bool IsWanted = false;
  for (Loop *Each : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (Each->isInnermost() && Each->getExitingBlock() && isTiny(*Each) &&
        !getBooleanLoopAttribute(Each, "llvm.loop.isvectorized") &&
        hasUnrollTransformation(Each) == TM_Unspecified &&
        Analyses.getResult<ScalarEvolutionAnalysis>(F).hasLoopInvariantBackedgeTakenCount(Each)) {
      addStringMetadataToLoop(Each, "llvm.loop.unroll.count", Copies);
      IsWanted = true;
    }
  return IsWanted ? LoopUnrollPass(LoopUnrollOptions(2, /*OnlyWhenForced=*/true)).run(F, Analyses)
                  : PreservedAnalyses::all();
}

} // namespace rcc
