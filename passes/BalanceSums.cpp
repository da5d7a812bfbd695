// BalanceSums.cpp: has the multipliers do three of the seven additions in Knuth's two-sum.
//
//   a - b      ->      fma(-b, 1, a)
//
// Recent CPUs have adders beside their multipliers, and a loop around rt_headers/rcc_sum.h keeps
// only the adders busy. The product with 1 is exact, so the result is the same to the bit. The
// three are those that find the rounding error, which the next round does not wait for.
#include "passes/BalanceSums.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace rcc {
namespace {

/// Whether it is `(value - (rounded - part)) + (term - part)`, on vectors.
bool isRoundingError(Instruction &I) {
  using namespace PatternMatch;
  Value *Part = nullptr;
  return I.getType()->isVectorTy() &&
         match(&I, m_c_FAdd(m_OneUse(m_FSub(m_Value(), m_FSub(m_Value(), m_Value(Part)))),
                            m_OneUse(m_FSub(m_Value(), m_Deferred(Part)))));
}

void fuse(Instruction &Sum, Value *One) {
  IRBuilder<> B(&Sum);
  Value *Term = Sum.getOperand(1);
  if (Sum.getOpcode() == Instruction::FSub)
    Term = B.CreateFNeg(Term);
  Sum.replaceAllUsesWith(B.CreateFMA(Term, One, Sum.getOperand(0)));
  Sum.eraseFromParent();
}

/// False if the loop has no such sum.
bool balance(const Loop &Inner, BasicBlock &Before) {
  SmallVector<Instruction *> Errors;
  for (BasicBlock *Block : Inner.blocks())
    append_range(Errors, make_pointer_range(make_filter_range(*Block, isRoundingError)));
  SmallDenseMap<Type *, Value *> Ones;
  for (Instruction *Error : Errors) {
    Value *&One = Ones[Error->getType()];
    if (!One) // Without the fence, the code generator would take the product out again.
      One = IRBuilder<>(Before.getTerminator())
                .CreateArithmeticFence(ConstantFP::get(Error->getType(), 1), Error->getType());
    for (unsigned Side : {0, 1})
      if (auto *Lost = cast<Instruction>(Error->getOperand(Side)); Inner.contains(Lost))
        fuse(*Lost, One);
    fuse(*Error, One);
  }
  return !Errors.empty();
}

} // namespace

PreservedAnalyses BalanceSumsPass::run(Function &F, FunctionAnalysisManager &Analyses) {
  bool Changed = false;
  for (const Loop *Each : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (BasicBlock *Before = Each->getLoopPredecessor(); Before && Each->isInnermost())
      Changed |= balance(*Each, *Before);
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
}

} // namespace rcc
