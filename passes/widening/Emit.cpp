// Emit.cpp: gives a loop a second way round, on which a whole group of iterations runs in lanes.
//
//   for (; i < end;)
//     if (holds && end - i >= fewest && i >= resume) {
//       ...the nodes, along the route, under the mask `lane < end - i`...
//       i += min(lanes, end - i);          // or, on an escape: resume = i + lanes; goto scalar;
//     } else {
//       scalar: ...the body as it was...; i++;
//     }
//
// Masks and phis are variables that each edge assigns for the lanes which take it; mem2reg makes
// SSA form of them at the end. Two things hold throughout. A mask is never poison. And a node that
// touches memory, calls, or branches on a scalar runs only if one of its lanes is active, so its
// uniform instructions do what some iteration would have done.
#include "passes/widening/Emit.h"

#include "passes/widening/Carried.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace rcc::widening {
namespace {

/// Up to this many pure instructions are cheaper to run for no lane than to branch around.
constexpr std::size_t ShortNode = 12;

class Emitter {
public:
  Emitter(const Plan &Chosen, std::vector<AllocaInst *> &Variables)
      : Chosen(Chosen), Loop(Chosen.Loop), Path(Chosen.Path), Header(Loop.Whole->getHeader()),
        B(Header->getContext()), Lanes(Chosen, B), Carried(Loop), Variables(Variables),
        MaskType(Lanes.wideType(B.getInt1Ty())), NoLanes(Constant::getNullValue(MaskType)),
        Steps(Loop.Nodes.size()) {}

  void run() {
    Value *Count = beginGroup();
    for (unsigned Position = 0; Position < Steps.size(); ++Position) {
      Lanes.IsFull = Path.waitingAt(Position).none() ? IsFull : nullptr;
      emitNode(Position);
    }
    endGroup(Count);
  }

private:
  struct Step {
    BasicBlock *Entry = nullptr;
    AllocaInst *Arrived = nullptr; ///< The lanes that have been sent here.
    Value *Mask = nullptr;
    bool MayBeEmpty =
        false; ///< Control can get here, or once it is emitted past here, with no lane.
  };

  AllocaInst *newVariable(Type *Ty) { return Variables.emplace_back(Lanes.newSlot(Ty)); }
  Value *read(AllocaInst *Variable) { return B.CreateLoad(Variable->getAllocatedType(), Variable); }

  /// Yields the number of iterations in the group.
  Value *beginGroup() {
    B.SetInsertPoint(Loop.Whole->getLoopPreheader()->getTerminator());
    AllocaInst *Resume = newVariable(B.getInt64Ty());
    B.CreateStore(B.getInt64(INT64_MIN), Resume);
    for (Step &Each : Steps)
      Each = {Lanes.newBlock("lanes"), newVariable(MaskType)};
    Choose = Lanes.newBlock("choose");
    Rerun = Lanes.newBlock("rerun");
    Scalar = Lanes.newBlock("scalar");
    BasicBlock *Group = Lanes.newBlock("group");

    B.SetInsertPoint(Choose);
    Value *Left = B.CreateSub(Loop.End, Loop.Counter), *Width = B.getInt64(Chosen.Lanes);
    B.CreateCondBr(B.CreateAnd({B.CreateIsNotNull(Loop.Holds),
                                B.CreateICmpUGE(Left, B.getInt64(Chosen.FewestLanes)),
                                B.CreateICmpSGE(Loop.Counter, read(Resume))}),
                   Group, Scalar);
    B.SetInsertPoint(Rerun);
    B.CreateStore(B.CreateAdd(Loop.Counter, Width), Resume);
    B.CreateBr(Scalar);
    B.SetInsertPoint(Scalar);
    B.CreateBr(Loop.Nodes[1].Block);

    B.SetInsertPoint(Group);
    for (const Step &Each : Steps)
      B.CreateStore(NoLanes, Each.Arrived);
    B.CreateStore(B.getInt64(0), WaitingSince = newVariable(B.getInt64Ty()));
    Value *Count = B.CreateBinaryIntrinsic(Intrinsic::umin, Left, Width);
    B.CreateStore(
        B.CreateICmpSLT(Lanes.steps(B.getInt64Ty(), 1), B.CreateVectorSplat(Chosen.Lanes, Count)),
        Steps[0].Arrived);
    IsFull = B.CreateICmpEQ(Count, Width);
    Lanes.define(Loop.Counter, 0, Loop.Counter);
    B.CreateBr(Steps[0].Entry);
    return Count;
  }

  void endGroup(Value *Count) {
    DenseMap<PHINode *, Value *> Final = Carried.emit(B, Lanes, Count);
    Final[Loop.Counter] = B.CreateAdd(Loop.Counter, Count);
    for (PHINode &Phi : Header->phis())
      Phi.addIncoming(Final.at(&Phi), B.GetInsertBlock());
    B.CreateBr(Header);
    Header->getTerminator()->replaceSuccessorWith(Loop.Nodes[1].Block, Choose);
    Loop.Nodes[1].Block->replacePhiUsesWith(Header, Scalar);
  }

  /// Calls `Visit` with the variable for each part of each phi that lanes merge in `Block`.
  void forEachPhi(BasicBlock &Block, function_ref<void(PHINode &, unsigned, AllocaInst *)> Visit) {
    for (PHINode &Phi : Block.phis()) {
      if (&Block == Header || Loop.Carried.contains(&Phi))
        continue;
      bool Varies = Chosen.Shapes[&Phi].isVarying();
      for (unsigned Part = 0; Part < (Varies ? partsOf(Phi.getType()) : 1); ++Part) {
        AllocaInst *&Variable = PhiVariables[{&Phi, Part}];
        if (!Variable)
          Variable = newVariable(Varies ? Lanes.wideType(Phi.getType()) : Phi.getType());
        Visit(Phi, Part, Variable);
      }
    }
  }

  /// Sends the lanes of `Mask` along an edge.
  void send(unsigned From, unsigned To, Value *Mask) {
    const bool Joins = Path.isDeferred(To);
    Step &Target = Steps[To];
    if (To > From)
      Target.MayBeEmpty |= Joins || Path.diverges(From) || Steps[From].MayBeEmpty;
    B.CreateStore(Joins ? B.CreateOr(read(Target.Arrived), Mask) : Mask, Target.Arrived);
    forEachPhi(*Loop.Nodes[To].Block, [&](PHINode &Phi, unsigned Part, AllocaInst *Variable) {
      Value *Incoming = Phi.getIncomingValueForBlock(Loop.Nodes[From].Block);
      Value *New =
          Chosen.Shapes[&Phi].isVarying() ? Lanes.wide(Incoming, Part) : Lanes.scalar(Incoming);
      B.CreateStore(Joins ? B.CreateSelect(Mask, New, read(Variable)) : New, Variable);
    });
  }

  /// Takes over what the edges have assigned, and clears it for the node's next turn.
  void receive(unsigned Position) {
    Step &Here = Steps[Position];
    Here.Mask = read(Here.Arrived);
    B.CreateStore(NoLanes, Here.Arrived);
    if (auto Twin = Path.isDeferred(Position) ? Path.twinOf(Position) : std::nullopt) {
      Here.Mask = Steps[*Twin].Mask;
      Here.MayBeEmpty = Steps[*Twin].MayBeEmpty;
    }
    Here.MayBeEmpty &= Path.waitingAt(Position).any();
    forEachPhi(*Loop.Nodes[Position].Block, [&](PHINode &Phi, unsigned Part, AllocaInst *Variable) {
      Lanes.define(&Phi, Part, read(Variable));
      B.CreateStore(PoisonValue::get(Variable->getAllocatedType()), Variable);
    });
  }

  bool needsLanes(unsigned Position) const {
    const Node &Here = Loop.Nodes[Position];
    Value *Condition = conditionOf(*Here.Block);
    auto Repeats = [&](unsigned To) { return Loop.Loops->isLoopHeader(Loop.Nodes[To].Block); };
    return (Condition && Chosen.Shapes[Condition].isUniform()) || Here.Block->size() > ShortNode ||
           (!Path.diverges(Position) && any_of(Here.Successors, Repeats)) ||
           any_of(*Here.Block, [](const Instruction &I) {
             return !isa<PHINode>(I) && !I.isTerminator() &&
                    (I.mayReadOrWriteMemory() || I.isIntDivRem() ||
                     !isSafeToSpeculativelyExecute(&I));
           });
  }

  /// Branches to `Then` if `Condition` holds, and carries on where it does not.
  void leaveIf(Value *Condition, BasicBlock *Then, MDNode *Weights = nullptr) {
    BasicBlock *Else = Lanes.newBlock("lanes");
    B.CreateCondBr(Condition, Then, Else, Weights);
    B.SetInsertPoint(Else);
  }

  /// A lane that is about to fail may be waiting for a later one that never ends. So once the first
  /// lane has been idle for long, the scalar loop takes the group over.
  void limitWait(Value *Mask) {
    const FunctionCallee KeepWaiting = Header->getModule()->getOrInsertFunction(
        "rcc_keep_waiting", B.getInt64Ty(), B.getInt64Ty());
    Value *Since = B.CreateSelect(B.CreateExtractElement(Mask, std::uint64_t{0}), B.getInt64(0),
                                  B.CreateCall(KeepWaiting, read(WaitingSince)));
    B.CreateStore(Since, WaitingSince);
    leaveIf(B.CreateIsNeg(Since), Rerun, MDBuilder(B.getContext()).createUnlikelyBranchWeights());
  }

  void emitNode(unsigned Position) {
    Step &Here = Steps[Position];
    B.SetInsertPoint(Here.Entry);
    receive(Position);
    if (Here.MayBeEmpty && needsLanes(Position)) {
      leaveIf(B.CreateIsNull(Lanes.bitsOf(Here.Mask)), Steps[Path.next(Position)].Entry);
      Here.MayBeEmpty = false;
    }
    for (Instruction &I : *Loop.Nodes[Position].Block)
      Lanes.widen(I, Here.Mask);
    if (Loop.MayFail && callsPoll(*Loop.Nodes[Position].Block))
      limitWait(Here.Mask);
    for (const Escape &Way : Loop.Nodes[Position].Escapes)
      emitEscape(Position, Way);
    if (Path.diverges(Position))
      emitDivergentBranch(Position);
    else
      emitUniformBranch(Position);
  }

  /// Whether control goes from a node to `To`: a mask of its lanes, unless they all agree.
  Value *takes(unsigned Position, const BasicBlock *To) {
    Instruction *End = Loop.Nodes[Position].Block->getTerminator();
    Value *Condition = conditionOf(*End->getParent());
    const bool Agree = Chosen.Shapes[Condition].isUniform();
    Value *Tested = Agree ? Lanes.scalar(Condition) : Lanes.wide(Condition), *Goes = Tested;
    const bool IsFirst = End->getSuccessor(0) == To; // The true edge, or the default.
    if (auto *Switch = dyn_cast<SwitchInst>(End)) {
      Goes = Constant::getNullValue(CmpInst::makeCmpResultType(Tested->getType()));
      for (auto Case : Switch->cases())
        if ((Case.getCaseSuccessor() == To) != IsFirst)
          Goes =
              B.CreateOr(B.CreateICmpEQ(Tested, ConstantInt::get(Tested->getType(),
                                                                 Case.getCaseValue()->getValue())),
                         Goes);
    }
    if (isa<SwitchInst>(End) == IsFirst)
      Goes = B.CreateNot(Goes);
    return Agree ? Goes : B.CreateLogicalAnd(Steps[Position].Mask, Goes);
  }

  void emitEscape(unsigned Position, const Escape &Way) {
    Value *Taken = takes(Position, Way.To);
    if (!Way.Reruns)
      for (PHINode &Phi : Way.To->phis())
        Phi.addIncoming(Phi.getIncomingValueForBlock(Loop.Nodes[Position].Block),
                        B.GetInsertBlock());
    leaveIf(Taken->getType()->isVectorTy() ? Lanes.any(Taken) : Taken, Way.Reruns ? Rerun : Way.To,
            MDBuilder(B.getContext()).createUnlikelyBranchWeights());
  }

  void emitUniformBranch(unsigned Position) {
    const Node &Here = Loop.Nodes[Position];
    for (unsigned To : Here.Successors) {
      BasicBlock *Otherwise = nullptr;
      if (To != Here.Successors.back()) {
        BasicBlock *Edge = Lanes.newBlock("edge");
        Otherwise = Lanes.newBlock("lanes");
        Instruction *End = Here.Block->getTerminator();
        bool KeepsOdds = isa<BranchInst>(End) && End->getSuccessor(0) == Loop.Nodes[To].Block;
        B.CreateCondBr(takes(Position, Loop.Nodes[To].Block), Edge, Otherwise,
                       KeepsOdds ? End->getMetadata(LLVMContext::MD_prof) : nullptr);
        B.SetInsertPoint(Edge);
      }
      send(Position, To, Steps[Position].Mask);
      B.CreateBr(Steps[To <= Position ? To : Path.next(Position, To)].Entry);
      if (Otherwise)
        B.SetInsertPoint(Otherwise);
    }
  }

  void emitDivergentBranch(unsigned Position) {
    const Node &Here = Loop.Nodes[Position];
    SmallVector<Value *, 2> Masks;
    Value *Rest = Steps[Position].Mask;
    for (unsigned To : Here.Successors) {
      Masks.push_back(To == Here.Successors.back() ? Rest : takes(Position, Loop.Nodes[To].Block));
      Rest = B.CreateXor(Rest, Masks.back());
      send(Position, To, Masks.back());
    }
    for (auto [To, Mask] : zip(Here.Successors, Masks))
      if (To <= Position)
        leaveIf(Lanes.any(Mask), Steps[To].Entry);
    B.CreateBr(Steps[Path.next(Position, Here.Successors)].Entry);
  }

  const Plan &Chosen;
  const Body &Loop;
  const Route &Path;
  BasicBlock *Header;
  IRBuilder<> B;
  Values Lanes;
  CarriedValues Carried;
  std::vector<AllocaInst *> &Variables;
  VectorType *MaskType;
  Constant *NoLanes;
  std::vector<Step> Steps;
  DenseMap<std::pair<PHINode *, unsigned>, AllocaInst *> PhiVariables;
  Value *IsFull = nullptr;
  AllocaInst *WaitingSince = nullptr;
  BasicBlock *Choose = nullptr, *Rerun = nullptr, *Scalar = nullptr;
};

/// Which iterations run in lanes depends on how threads share them out, so both copies must round
/// alike: neither may be reordered or fused later.
void fixRounding(const Loop &Whole) {
  for (BasicBlock *Block : Whole.blocks())
    for (Instruction &I : *Block)
      if (isa<FPMathOperator>(I))
        I.copyFastMathFlags(FastMathFlags());
}

/// A definition may now be skipped on the way to its use, though only if no lane needs it there.
void restoreSSA(Function &F, std::vector<AllocaInst *> Variables) {
  DominatorTree Dominators(F);
  SmallVector<Instruction *> Skipped;
  for (BasicBlock &Block : F)
    for (Instruction &I : Block)
      if (any_of(I.uses(), [&](const Use &Used) { return !Dominators.dominates(&I, Used); }))
        Skipped.push_back(&I);
  for (Instruction *I : Skipped)
    Variables.push_back(DemoteRegToStack(*I));
  PromoteMemToReg(Variables, Dominators);
}

} // namespace

void emit(Function &F, ArrayRef<std::unique_ptr<Plan>> Plans) {
  std::vector<AllocaInst *> Variables;
  for (const std::unique_ptr<Plan> &Chosen : Plans) {
    fixRounding(*Chosen->Loop.Whole);
    Emitter(*Chosen, Variables).run();
  }
  restoreSSA(F, std::move(Variables));
}

} // namespace rcc::widening
