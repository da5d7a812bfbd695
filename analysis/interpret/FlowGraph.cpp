#include "analysis/interpret/FlowGraph.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace rcc::analysis {
namespace {

constexpr unsigned DeepestLoop = 64;

bool builds(const Program &Whole, const Instruction &Step) {
  if (const auto *Store = dyn_cast<StoreInst>(&Step))
    return Store->getValueOperand()->getType()->isPointerTy();
  const auto *Call = dyn_cast<CallBase>(&Step);
  const Function *Callee = Call ? calleeOf(*Call) : nullptr;
  if (!Callee)
    return false;
  const ApiFunction *Row = Whole.rowOf(*Callee);
  const Definition *Body = Whole.definitionOf(*Callee);
  return Row ? Row->changesObjects() : Body && Body->ConcernsObjects;
}

bool isOrdinary(const BasicBlock *Code) {
  return isa<BranchInst, SwitchInst, ReturnInst, UnreachableInst>(Code->getTerminator());
}

} // namespace

FlowGraph::FlowGraph(const Program &Whole, Function &Code) {
  const DominatorTree Dominators(Code);
  const LoopInfo Loops(Dominators);
  ReversePostOrderTraversal<const Function *> Order(&Code);
  auto IsShallow = [&](const BasicBlock *Each) { return Loops.getLoopDepth(Each) <= DeepestLoop; };
  if (!all_of(Order, isOrdinary) || !all_of(Order, IsShallow) ||
      Code.callsFunctionThatReturnsTwice() ||
      containsIrreducibleCFG<const BasicBlock *>(Order, Loops))
    return;

  Members All; // A loop's head stands for it in the loop around.
  for (const BasicBlock *Each : Order) {
    const Loop *Region = Loops.getLoopFor(Each);
    All[Region].push_back(Each);
    if (Loops.isLoopHeader(Each))
      All[Region->getParentLoop()].push_back(Each);
  }
  for (const Argument &Each : Code.args())
    Registers[&Each] = Each.getArgNo();
  place(Whole, Loops, All, nullptr);
  findUses(Loops);
}

/// True if the region builds objects.
bool FlowGraph::place(const Program &Whole, const LoopInfo &Loops, const Members &All,
                      const Loop *Region) {
  bool Builds = false;
  for (const BasicBlock *Code : All.at(Region)) {
    const unsigned Position = Blocks.size();
    if (const Loop *Inner = Loops.getLoopFor(Code); Inner != Region) {
      const bool InnerBuilds = place(Whole, Loops, All, Inner);
      Blocks[Position].LoopEnd = Blocks.size();
      Builds |= Blocks[Position].Builds = InnerBuilds;
      continue;
    }
    Positions[Code] = Position;
    Blocks.push_back({Code});
    for (const Instruction &Step : *Code) {
      if (&Step == &*Code->getFirstNonPHIIt())
        Blocks.back().FirstRegister = Registers.size();
      Registers.try_emplace(&Step, Registers.size());
      Builds |= builds(Whole, Step);
    }
  }
  return Builds;
}

void FlowGraph::findUses(const LoopInfo &Loops) {
  LastUses.resize(Registers.size());
  auto NoteUse = [&](const Value *Used, const BasicBlock *In) {
    const auto Found = Registers.find(Used);
    if (Found == Registers.end())
      return;
    unsigned Last = positionOf(In);
    const auto *Step = dyn_cast<Instruction>(Used);
    for (const Loop *Around = Loops.getLoopFor(In); Around && !(Step && Around->contains(Step));
         Around = Around->getParentLoop())
      Last = Blocks[positionOf(Around->getHeader())].LoopEnd - 1;
    LastUses[Found->second] = std::max(LastUses[Found->second], Last);
  };
  for (auto [Position, Each] : enumerate(Blocks))
    for (const Instruction &Step : *Each.Code)
      for (const llvm::Use &Operand : Step.operands()) {
        const auto *Phi = dyn_cast<PHINode>(&Step);
        const BasicBlock *In = Phi ? Phi->getIncomingBlock(Operand) : Each.Code;
        if (!Positions.contains(In))
          continue;
        NoteUse(Operand, In);
        if (!Phi)
          continue;
        SmallVectorImpl<Assignment> &Given = Assignments[{positionOf(In), Position}];
        if (Given.empty() || Given.back().first != registerOf(Phi))
          Given.emplace_back(registerOf(Phi), Operand);
      }
  for (auto &[Value, Register] : Registers)
    if (const auto *Step = dyn_cast<Instruction>(Value);
        Step && !isa<PHINode>(Step) && LastUses[Register] == positionOf(Step->getParent()))
      Register |= Temporary;
}

ArrayRef<FlowGraph::Assignment> FlowGraph::assignments(unsigned From, unsigned To) const {
  const auto Found = Assignments.find({From, To});
  return Found == Assignments.end() ? ArrayRef<Assignment>() : Found->second;
}

} // namespace rcc::analysis
