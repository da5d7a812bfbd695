// Prepare.cpp: the scalar optimisations that come before widening.
//
// The pass runs before LLVM's own pipeline, which would copy and reshape the loops. But what that
// pipeline does to scalars is much harder to do to masked vectors, so the little that matters is
// done here: inlining, merging tests, and keeping `y[i] += ...` of an inner loop in a register.
// Nothing here changes what the function does, whether or not it is widened afterwards.
#include "passes/widening/Prepare.h"

#include "passes/widening/Cost.h"
#include "passes/widening/Marks.h"

#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/CorrelatedValuePropagation.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/JumpThreading.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/LoopRotation.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace rcc::widening {
namespace {

constexpr unsigned MostInlinedInstructions = 2000;

SmallVector<Loop *> markedLoops(Function &F, FunctionAnalysisManager &Analyses) {
  SmallVector<Loop *> Loops(Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder());
  erase_if(Loops, [](const Loop *Each) { return !independenceMark(*Each); });
  return Loops;
}

bool canInline(CallInst &Call) {
  Function *Callee = Call.getCalledFunction();
  return Callee && !Callee->isDeclaration() && !Callee->isInterposable() && !Call.isNoInline() &&
         Callee != Call.getFunction() && isInlineViable(*Callee).isSuccess();
}

SmallVector<CallBase *> inlinableCalls(const Loop &Whole) {
  SmallVector<CallBase *> Calls;
  for (BasicBlock *Block : Whole.blocks())
    for (Instruction &I : *Block)
      if (auto *Call = dyn_cast<CallInst>(&I); Call && canInline(*Call))
        Calls.push_back(Call);
  return Calls;
}

void inlineCalls(ArrayRef<Loop *> Loops) {
  SetVector<CallBase *> Pending;
  for (const Loop *Whole : Loops)
    Pending.insert_range(inlinableCalls(*Whole));
  for (unsigned Inlined = 0; !Pending.empty();) {
    CallBase *Call = Pending.pop_back_val();
    if ((Inlined += Call->getCalledFunction()->getInstructionCount()) > MostInlinedInstructions)
      return;
    InlineFunctionInfo Result;
    InlineFunction(*Call, Result, /*MergeAttributes=*/true);
    for (CallBase *Inner : Result.InlinedCallSites)
      if (auto *Plain = dyn_cast<CallInst>(Inner); Plain && canInline(*Plain))
        Pending.insert(Plain);
  }
}

/// Whether LLVM's vectoriser is likely to leave the loop scalar.
bool needsWidening(const Loop *Whole) {
  auto IsReal = [](const PHINode &Phi) { return Phi.getType()->isFloatingPointTy(); };
  return !Whole->isInnermost() || !Whole->getExitingBlock() ||
         any_of(Whole->getHeader()->phis(), IsReal) || !inlinableCalls(*Whole).empty();
}

void settleMarks(Function &F, ArrayRef<Loop *> Loops) {
  SetVector<BasicBlock *> Blocks;
  for (const Loop *Whole : Loops)
    Blocks.insert_range(Whole->blocks());
  markRareEdges(Blocks.getArrayRef());
  for (BasicBlock &Block : F)
    for (Instruction &I : Block)
      if (auto *Mark = dyn_cast<CallInst>(&I); Mark && isHint(I) && !isa<IntrinsicInst>(I)) {
        Mark->setOnlyAccessesInaccessibleMemory(); // It must stay, but need hold up nothing else.
        Mark->setDoesNotThrow();
        Mark->addFnAttr(Attribute::WillReturn);
      }
}

/// A store can be moved out of a loop only once that tests at the bottom.
struct RotateUnmarked : PassInfoMixin<RotateUnmarked> {
  static PreservedAnalyses run(Loop &Whole, LoopAnalysisManager &Analyses,
                               LoopStandardAnalysisResults &Results, LPMUpdater &Updater) {
    return independenceMark(Whole) || !Whole.isInnermost() || !isStoring(Whole)
               ? PreservedAnalyses::all()
               : LoopRotatePass().run(Whole, Analyses, Results, Updater);
  }

  static bool isStoring(const Loop &Whole) {
    return any_of(Whole.blocks(),
                  [](const BasicBlock *Block) { return any_of(*Block, IsaPred<StoreInst>); });
  }
};

void tidy(Function &F, FunctionAnalysisManager &Analyses) {
  LoopPassManager Loops;
  Loops.addPass(RotateUnmarked());
  Loops.addPass(LICMPass(LICMOptions()));
  FunctionPassManager Passes;
  Passes.addPass(SROAPass(SROAOptions::ModifyCFG));
  Passes.addPass(JumpThreadingPass()); // Clang leaves each scope through a switch.
  Passes.addPass(SimplifyCFGPass());
  Passes.addPass(EarlyCSEPass());
  Passes.addPass(InstCombinePass());
  Passes.addPass(CorrelatedValuePropagationPass()); // Finds the counters that fit an int.
  Passes.addPass(JumpThreadingPass()); // R's `&&` yields TRUE, FALSE or NA, which is then tested.
  Passes.addPass(SimplifyCFGPass());
  Passes.addPass(InstCombinePass());
  Passes.addPass(createFunctionToLoopPassAdaptor(std::move(Loops), /*UseMemorySSA=*/true));
  Passes.run(F, Analyses);
}

/// The values through which `Total` passes in one iteration, if it only ever has terms joined to it
/// by `Join`, and nothing else looks at it on the way.
SetVector<Instruction *> stagesOf(PHINode &Total, const Loop &Whole, unsigned Join) {
  SetVector<Instruction *> Stages;
  Stages.insert(&Total);
  for (std::size_t Next = 0; Next < Stages.size(); ++Next)
    for (User *Use : Stages[Next]->users())
      if (auto *I = cast<Instruction>(Use); Whole.contains(I) || Next > 0)
        Stages.insert(I);
  auto IsStage = [&](Value *V) { return is_contained(Stages, V); };
  auto PassesOn = [&](Instruction *I) {
    if (!Whole.contains(I) || I->getParent() == Whole.getHeader())
      return I == &Total && IsStage(Total.getIncomingValueForBlock(Whole.getLoopLatch()));
    if (isa<PHINode, SelectInst>(I))
      return all_of(I->operands(), [&](const Use &Operand) {
        return IsStage(Operand) != (isa<SelectInst>(I) && Operand.getOperandNo() == 0);
      });
    return I->getOpcode() == Join && count_if(I->operands(), IsStage) == 1;
  };
  return all_of(Stages, PassesOn) ? Stages : SetVector<Instruction *>();
}

/// Has each iteration count or flag from zero, and join its result to the total at its end. The
/// loops inside it, as around an rcc_require(), then no longer depend on earlier iterations.
void privatizeTotals(const Loop &Whole) {
  BasicBlock *Latch = Whole.getLoopLatch();
  for (PHINode &Total : Whole.getHeader()->phis())
    for (Instruction::BinaryOps Join : {Instruction::Or, Instruction::Add}) {
      SetVector<Instruction *> Stages = stagesOf(Total, Whole, Join);
      if (Stages.size() <= 2 || !Total.getType()->isIntegerTy())
        continue;
      for (Instruction *Stage : Stages)
        Stage->dropPoisonGeneratingFlags();
      Total.replaceUsesWithIf(Constant::getNullValue(Total.getType()), [&](const Use &Used) {
        return Whole.contains(cast<Instruction>(Used.getUser()));
      });
      Total.setIncomingValueForBlock(
          Latch, IRBuilder<>(Latch->getTerminator())
                     .CreateBinOp(Join, &Total, Total.getIncomingValueForBlock(Latch)));
    }
}

} // namespace

bool prepare(Function &F, FunctionAnalysisManager &Analyses, bool TakesAll) {
  if (F.hasOptNone())
    return false;
  Analyses.invalidate(F, SROAPass(SROAOptions::ModifyCFG).run(F, Analyses));
  SmallVector<Loop *> Loops = markedLoops(F, Analyses);
  auto HasCostlyArm = [&](const Loop *Whole) { return callsRoutineInArm(*Whole, Analyses); };
  if (!TakesAll && none_of(Loops, needsWidening) && none_of(Loops, HasCostlyArm))
    return false;
  inlineCalls(Loops);
  Analyses.invalidate(F, PreservedAnalyses::none());
  settleMarks(F, markedLoops(F, Analyses));
  Analyses.invalidate(F, PreservedAnalyses::none());
  tidy(F, Analyses);
  for (const Loop *Whole : markedLoops(F, Analyses))
    if (Whole->isLoopSimplifyForm())
      privatizeTotals(*Whole);
  Analyses.invalidate(F, PreservedAnalyses::allInSet<CFGAnalyses>());
  return true;
}

} // namespace rcc::widening
