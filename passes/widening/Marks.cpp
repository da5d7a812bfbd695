// Marks.cpp: facts about loops that survive optimisation.
//
// Metadata would be simpler, but passes move it. A loop's can end up on another loop, and threading
// a jump rewrites branch weights until a common edge looks rare. A call stays on its path, and
// rcc_independent() names its loop by the counter.
#include "passes/widening/Marks.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace rcc::widening {
namespace {

constexpr StringLiteral IndependentName = "rcc_independent", RareName = "rcc.rare",
                        RecurringName = "rcc.recurring";
/// RCC_SELDOM() gives odds of 200 to 1, and RCC_UNLIKELY() of 2000 to 1.
constexpr std::uint64_t LongOdds = 100, VeryLongOdds = 1000;

bool calls(const Instruction &I, StringRef Name) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && Call->getCalledFunction() && Call->getCalledFunction()->getName() == Name;
}

bool marksIndependence(const Instruction &I) {
  return calls(I, IndependentName) && cast<CallInst>(I).arg_size() == 2 && I.use_empty();
}

/// Where the branch that ends `Block` goes less than once in `Odds` times, or null.
BasicBlock *rareSuccessor(BasicBlock &Block, std::uint64_t Odds) {
  std::uint64_t IfTrue = 0, IfFalse = 0;
  auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
  if (!Branch || !Branch->isConditional() || !extractBranchWeights(*Branch, IfTrue, IfFalse) ||
      std::min(IfTrue, IfFalse) * Odds >= IfTrue + IfFalse)
    return nullptr;
  BasicBlock *To = Branch->getSuccessor(IfTrue < IfFalse ? 0 : 1);
  return callsPoll(*To) ? nullptr : To; // In a long iteration, a poll is certain.
}

} // namespace

SmallVector<CallInst *> independenceMarks(const Function &F) {
  SmallVector<CallInst *> Calls;
  if (Function *Marker = F.getParent()->getFunction(IndependentName))
    for (User *Use : Marker->users())
      if (auto *Call = dyn_cast<CallInst>(Use);
          Call && Call->getFunction() == &F && marksIndependence(*Call))
        Calls.push_back(Call);
  return Calls;
}

const CallInst *independenceMark(const Loop &Whole) {
  for (const CallInst *Call : independenceMarks(*Whole.getHeader()->getParent()))
    if (auto *Counter = dyn_cast<PHINode>(Call->getArgOperand(0));
        Counter && Counter->getParent() == Whole.getHeader())
      return Call;
  return nullptr;
}

void markRareEdges(ArrayRef<BasicBlock *> Blocks) {
  for (BasicBlock *Block : Blocks) {
    BasicBlock *To = rareSuccessor(*Block, LongOdds);
    const StringRef Name = rareSuccessor(*Block, VeryLongOdds) ? RareName : RecurringName;
    if (To && !To->getSinglePredecessor())
      To = SplitCriticalEdge(Block, To);
    if (!To)
      continue;
    IRBuilder<> B(To, To->getFirstInsertionPt());
    CallInst *Mark = B.CreateCall(Block->getModule()->getOrInsertFunction(Name, B.getVoidTy()));
    Mark->addFnAttr(Attribute::Cold);
  }
}

bool marksRarity(const Instruction &I) { return calls(I, RareName) || marksRecurrence(I); }
bool marksRecurrence(const Instruction &I) { return calls(I, RecurringName); }

void eraseMarks(Function &F) {
  if (!F.getParent()->getFunction(IndependentName))
    return;
  for (BasicBlock &Block : F)
    for (Instruction &I : make_early_inc_range(Block))
      if (marksIndependence(I) || marksRarity(I))
        I.eraseFromParent();
}

bool isHint(const Instruction &I) {
  return isa<AssumeInst, NoAliasScopeDeclInst, LifetimeIntrinsic>(I) ||
         calls(I, "llvm.prefetch.p0") || marksIndependence(I) || marksRarity(I);
}

bool isPoll(const Instruction &I) {
  return calls(I, "rcc_poll") || (isa<LoadInst>(I) && isa<GlobalValue>(I.getOperand(0)) &&
                                  I.getOperand(0)->getName() == "rcc_attention");
}

bool callsPoll(const BasicBlock &Block) {
  return any_of(Block, [](const Instruction &I) { return calls(I, "rcc_poll"); });
}

} // namespace rcc::widening
