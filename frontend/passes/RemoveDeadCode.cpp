// RemoveDeadCode.cpp: mark and sweep.
//
// Lowering emits freely: types that nothing asks for, positions that are never used, whole tries
// at a loop. An op is live if it has an effect or a live op needs it; a write, if its variable is
// read; an exit block, if a live guard outside any kernel leads to it.
#include "frontend/passes/Passes.h"

#include "llvm/ADT/BitVector.h"

namespace rcc {

using ir::Op;
using ir::Opcode;

namespace {

class Marker {
public:
  Marker(RegionIR &IR, bool KeepsEntries)
      : Live(IR.Code.Ops.size() + 1), IR(IR), KeepsEntries(KeepsEntries), Enclosed(Live),
        MarkedExits(IR.Code.Exits.size()) {}

  void run() {
    survey(*IR.Code.Body, nullptr, false);
    while (!Pending.empty()) {
      Op *Next = Pending.back();
      Pending.pop_back();
      propagate(*Next);
    }
  }

  llvm::BitVector Live; ///< By the numbers of the ops.

private:
  void mark(Op *Each) {
    if (!Each || Live[Each->Id])
      return;
    Live.set(Each->Id);
    Pending.push_back(Each);
  }

  static bool hasEffect(const Op &Each) {
    return Each.does(ir::effect::Kept) || (Each.is(Opcode::Loop) && Each.Operands.empty());
  }

  void survey(ir::Block &Body, Op *Owner, bool InKernel) {
    Owners[&Body] = Owner;
    for (Op *Each : Body.Ops) {
      if (InKernel)
        Enclosed.set(Each->Id);
      if (hasEffect(*Each))
        mark(Each);
      if (Each->is(Opcode::Write))
        Followers[Each->Operands[0]].push_back(Each);
      if (Each->is(Opcode::Poll)) // It is needed exactly when its loop is.
        Followers[Owner].push_back(Each);
      for (ir::Block *Inner : Each->Bodies)
        survey(*Inner, Each, InKernel || Each->is(Opcode::Launch));
      if (Each->Callee && !Owners.contains(Each->Callee->Body))
        survey(*Each->Callee->Body, Each, InKernel);
    }
  }

  void markAll(llvm::ArrayRef<Op *> Ops) {
    for (Op *Each : Ops)
      mark(Each);
  }

  void propagate(Op &Each) {
    markAll(Each.Operands);
    markAll(Followers.lookup(&Each));
    mark(Owners.lookup(Each.Parent));
    if (Each.Facts)
      mark(Each.Facts->Counter);
    if (Each.Facts && Each.Facts->Reduces) // Its kernel will have them all.
      markAll(Each.Facts->Reduces->Variables);
    if (Each.Callee)
      markAll(Each.Callee->Results);
    if (Each.canFail() && !Enclosed[Each.Id])
      markExit(Each.GuardNumber);
    if (Each.is(Opcode::Loop) && KeepsEntries) // A later pass may put a guard in front of it.
      markExit(Each.Facts->EntryGuard);
  }

  void markExit(int GuardNumber) {
    const int Number = IR.Result.Guards[GuardNumber].Exit;
    if (MarkedExits[Number])
      return;
    MarkedExits.set(Number);
    for (Op *Each : IR.Code.Exits[Number]->Ops)
      if (Each->does(ir::effect::Kept))
        mark(Each);
  }

  RegionIR &IR;
  const bool KeepsEntries;
  std::vector<Op *> Pending;
  llvm::DenseMap<const ir::Block *, Op *> Owners;
  llvm::DenseMap<const Op *, llvm::SmallVector<Op *, 4>> Followers;
  llvm::BitVector Enclosed, MarkedExits;
};

void sweep(RegionIR &IR, bool KeepsEntries) {
  Marker Marks(IR, KeepsEntries);
  Marks.run();
  auto IsDead = [&](const Op &Each) { return !Marks.Live[Each.Id]; };
  ir::eraseIf(*IR.Code.Prologue, IsDead);
  ir::eraseIf(*IR.Code.Body, IsDead);
  for (ir::Block *Exit : IR.Code.Exits)
    ir::eraseIf(*Exit, IsDead);
}

} // namespace

void removeDeadCode(RegionIR &IR) { sweep(IR, /*KeepsEntries=*/true); }

void removeDeadExits(RegionIR &IR) { sweep(IR, /*KeepsEntries=*/false); }

} // namespace rcc
