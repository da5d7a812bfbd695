// Carried.cpp: folds the results of a group of lanes into a loop's accumulators.
//
//   v = work(x[i]);  if (v > best) best = v;  total += v;
//
// Only `work` runs in lanes. The rest follows for one lane after another, so any reduction keeps
// its order and its rounding, and none has to be recognised. These instructions are pure, so they
// all run for every lane, and the phis among them become selects.
#include "passes/widening/Carried.h"

using namespace llvm;

namespace rcc::widening {

bool CarriedValues::isCarried(Value *Used) const {
  return isa<Instruction>(Used) && Loop.Carried.contains(cast<Instruction>(Used));
}

CarriedValues::CarriedValues(const Body &Loop) : Loop(Loop) {
  for (Instruction *I : Loop.Carried) {
    auto *Phi = dyn_cast<PHINode>(I);
    if (!Phi || Phi->getParent() == Loop.Whole->getHeader())
      continue;
    IRBuilder<> B(Phi);
    Arrival Added{B.CreatePHI(B.getInt32Ty(), 2), B.CreatePHI(Phi->getType(), 2)};
    for (auto [From, Incoming] : zip(Phi->blocks(), Phi->incoming_values())) {
      Added.Edge->addIncoming(B.getInt32(Phi->getBasicBlockIndex(From)), From);
      Added.Fresh->addIncoming(
          isCarried(Incoming) ? PoisonValue::get(Phi->getType()) : Incoming.get(), From);
    }
    Arrivals[Phi] = Added;
  }
}

DenseMap<PHINode *, Value *> CarriedValues::emit(IRBuilder<> &B, Values &Lanes,
                                                 Value *Count) const {
  DenseMap<PHINode *, Value *> Final;
  if (Loop.Carried.empty())
    return Final;
  BasicBlock *Before = B.GetInsertBlock(), *Fold = Lanes.newBlock("fold");
  B.CreateBr(Fold);
  B.SetInsertPoint(Fold);
  PHINode *Lane = B.CreatePHI(B.getInt64Ty(), 2);
  Lane->addIncoming(B.getInt64(0), Before);

  DenseMap<Value *, Value *> Copies;
  SmallVector<std::pair<PHINode *, PHINode *>> Accumulators;
  for (PHINode &Phi : Loop.Whole->getHeader()->phis())
    if (isCarried(&Phi)) {
      PHINode *Running = B.CreatePHI(Phi.getType(), 2);
      Running->addIncoming(&Phi, Before);
      Copies[&Phi] = Accumulators.emplace_back(&Phi, Running).second;
    }
  auto ValueOf = [&](Value *Used) {
    return isCarried(Used) ? Copies.at(Used) : Lanes.inLane(Used, Lane);
  };
  for (Instruction *I : Loop.Carried) {
    if (auto Known = Arrivals.find(I); Known != Arrivals.end()) {
      Value *Edge = ValueOf(Known->second.Edge), *Picked = ValueOf(Known->second.Fresh);
      for (auto [Number, Incoming] : enumerate(I->operands()))
        if (isCarried(Incoming))
          Picked =
              B.CreateSelect(B.CreateICmpEQ(Edge, B.getInt32(Number)), ValueOf(Incoming), Picked);
      Copies[I] = Picked;
    } else if (!isa<PHINode>(I)) {
      SmallVector<Value *> Operands(map_range(I->operands(), ValueOf));
      Instruction *Copy = insertCopy(B, *I);
      Copy->dropUBImplyingAttrsAndMetadata();
      for (auto [Operand, New] : zip(Copy->operands(), Operands))
        Operand = New;
      Copies[I] = Copy;
    }
  }
  for (auto [Phi, Running] : Accumulators) {
    Final[Phi] = ValueOf(Phi->getIncomingValueForBlock(Loop.Whole->getLoopLatch()));
    Running->addIncoming(Final[Phi], Fold);
  }
  Value *Next = B.CreateNUWAdd(Lane, B.getInt64(1));
  Lane->addIncoming(Next, Fold);
  BasicBlock *Done = Lanes.newBlock("folded");
  B.CreateCondBr(B.CreateICmpULT(Next, Count), Fold, Done);
  B.SetInsertPoint(Done);
  return Final;
}

} // namespace rcc::widening
