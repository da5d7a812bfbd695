// Widen.cpp: runs several iterations of an independent loop at once, one in each SIMD lane.
//
//   for (x = begin; x < end; x++) {                 // eight x at a time
//     rcc_independent(x, 1);
//     for (k = 0, z = 0; fabs(z) < 2; k++)          // until the last of the eight has left
//       z = z * z + c[x];
//     out[x] = k;
//   }
//
// LLVM's vectoriser takes innermost loops without data-dependent exits. This pass takes the rest,
// after Karrenberg and Hack's whole-function vectorisation. Each lane performs exactly the
// operations of its iteration, in their order, so results do not change by a bit. The steps:
//
//   1. Prepare     inlines calls, and tidies the function.
//   2. Body        orders the loop's blocks, and sets rare paths and carried values apart.
//   3. Divergence  finds the values that are equal in all lanes, or evenly spaced, while
//      Route       finds one path through the blocks that serves all lanes.
//   4. Plan        says how each instruction is done in lanes, or that it cannot be.
//   5. Cost        picks the loop of each nest that gains most, and its number of lanes.
//   6. Emit        writes the new code beside the scalar loop, with Values for the instructions.
//   7. LowerMasks  suits the masks to the CPU, once LLVM's own pipeline has run.
//
// `-mllvm -pass-remarks=widen` and `-mllvm -pass-remarks-missed=widen` show what was decided.
#include "passes/widening/Widen.h"

#include "passes/VectorLines.h"
#include "passes/widening/Cost.h"
#include "passes/widening/Emit.h"
#include "passes/widening/LowerMasks.h"
#include "passes/widening/Prepare.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace rcc {

using namespace widening;

namespace {

constexpr const char *RemarkName = "widen";

struct Choice {
  std::vector<std::unique_ptr<Plan>> Plans;
  double Saving = 0;
};

class Chooser {
public:
  Chooser(Function &F, FunctionAnalysisManager &Analyses, unsigned ForcedLanes)
      : F(F), Analyses(Analyses), ForcedLanes(ForcedLanes) {}

  /// The best of `Nests` and the loops inside them, no one of which is inside another.
  Choice bestAmong(ArrayRef<Loop *> Nests) {
    Choice All;
    for (Loop *Nest : Nests) {
      Choice Own = consider(*Nest), Inner = bestAmong(Nest->getSubLoops());
      Choice &Best = !Own.Plans.empty() && (ForcedLanes || Own.Saving > Inner.Saving) ? Own : Inner;
      std::ranges::move(Best.Plans, std::back_inserter(All.Plans));
      All.Saving += Best.Saving;
    }
    return All;
  }

private:
  Choice refuse(const Loop &Whole, const std::string &Reason) {
    Analyses.getResult<OptimizationRemarkEmitterAnalysis>(F).emit([&] {
      return OptimizationRemarkMissed(RemarkName, "Refused", Whole.getStartLoc(), Whole.getHeader())
             << F.getName() << " stays scalar: " << Reason;
    });
    return {};
  }

  Choice consider(Loop &Whole) {
    const CallInst *Mark = independenceMark(Whole);
    if (!Mark)
      return {};
    Expected<Body> Found =
        findBody(Whole, *Mark, Analyses.getResult<LoopAnalysis>(F),
                 Analyses.getResult<DominatorTreeAnalysis>(F), Analyses.getResult<AAManager>(F));
    if (!Found)
      return refuse(Whole, toString(Found.takeError()));
    auto Made = std::make_unique<Plan>(std::move(*Found), Analyses.getResult<TargetIRAnalysis>(F),
                                       Analyses.getResult<TargetLibraryAnalysis>(F));
    if (const Instruction *Obstacle = Made->findObstacle())
      return refuse(Whole, std::string("lanes cannot do its ") + Obstacle->getOpcodeName());
    Estimate Best = ForcedLanes ? Estimate{.Lanes = ForcedLanes} : estimate(*Made, Analyses);
    if (Best.Lanes == 0)
      return refuse(Whole, "lanes would not pay");
    Made->Lanes = Best.Lanes;
    Made->FewestLanes = Best.FewestLanes;
    Choice Own{.Saving = Best.Saving};
    Own.Plans.push_back(std::move(Made));
    return Own;
  }

  Function &F;
  FunctionAnalysisManager &Analyses;
  unsigned ForcedLanes;
};

void report(const Plan &Chosen, OptimizationRemarkEmitter &Remarks) {
  const Loop &Whole = *Chosen.Loop.Whole;
  Function &F = *Whole.getHeader()->getParent();
  Remarks.emit([&] {
    return OptimizationRemark(RemarkName, "Widened", Whole.getStartLoc(), Whole.getHeader())
           << F.getName() << " gets " << std::to_string(Chosen.Lanes) << " lanes at depth "
           << std::to_string(Whole.getLoopDepth());
  });
  SmallVector<const Instruction *> Widened;
  for (const Node &Each : Chosen.Loop.Nodes)
    for (const Instruction &I : *Each.Block)
      if (Chosen.usesVectors(I))
        Widened.push_back(&I);
  noteVectorLines(*F.getParent(), Widened);
}

void widenLoops(Function &F, FunctionAnalysisManager &Analyses, unsigned ForcedLanes) {
  Choice Best = Chooser(F, Analyses, ForcedLanes)
                    .bestAmong(Analyses.getResult<LoopAnalysis>(F).getTopLevelLoops());
  if (Best.Plans.empty())
    return;
  for (const std::unique_ptr<Plan> &Chosen : Best.Plans)
    report(*Chosen, Analyses.getResult<OptimizationRemarkEmitterAnalysis>(F));
  emit(F, Best.Plans);
  F.addFnAttr(WidenedAttribute);
  F.removeFnAttr(Attribute::AlwaysInline);
  F.addFnAttr(Attribute::NoInline); // One copy of so much code is enough to compile.
}

} // namespace

PreservedAnalyses WidenPass::run(Function &F, FunctionAnalysisManager &Analyses) const {
  if (independenceMarks(F).empty())
    return PreservedAnalyses::all();
  if (prepare(F, Analyses, ForcedLanes != 0))
    widenLoops(F, Analyses, ForcedLanes);
  eraseMarks(F);
  return PreservedAnalyses::none();
}

void removeMarks(Module &Module) {
  for (Function &F : Module)
    eraseMarks(F);
}

} // namespace rcc
