// HoistInvariants.cpp: does once, in front of a loop, the work that is the same in each iteration.
//
//   for (i in seq_along(x)) z[i] <- (x[i] - mean(x)) / qt(0.975, df)
//
// The builder has placed cheap arithmetic already. This moves loads, costly maths, and whole loops
// with their variables and buffers. It is a bet that the loop runs, and that no guard in them
// fails.
#include "frontend/passes/Accesses.h"
#include "frontend/passes/Rewrite.h"

#include "llvm/ADT/SetVector.h"

namespace rcc {

using ir::Op;
using ir::Opcode;

namespace {

class Hoister {
public:
  Hoister(RegionIR &IR, Op &Loop) : IR(IR), Loop(Loop), Body(*Loop.Bodies[0]) {}

  void run() {
    if (IR.Options.Blacklist.contains(bet()) || ir::any(Body, mayChangeObjects))
      return;
    Changed = changedBy(Body);
    listFrom(Body);
    while (dropOne())
      ;
    if (llvm::any_of(Invariant, [&](Op *Each) { return isWorthMoving(*Each); }))
      move();
  }

private:
  Speculation bet() const {
    return {IR.Result.Sites[Loop.Facts->Site].Code, Assumption::Invariant};
  }

  bool mayMove(const Op &Each, const Op &Top) const {
    if (Each.isGuard())
      return llvm::is_contained({Guard::Deoptimise, Guard::Retry},
                                IR.Result.Guards[Each.GuardNumber].Then) &&
             (&Each != &Top || !Each.Operands[0]->isFalse());
    if (Each.is(Opcode::Effect))
      return Each.Symbol == rt::Reserve ||
             (Each.has(ir::flag::Pinned) && !Each.has(ir::flag::Draws));
    if (Each.is(Opcode::Counter) || Each.is(Opcode::Poll))
      return &Each != &Top;
    return !Each.is(Opcode::Output) && !Each.is(Opcode::Answer) &&
           !(Each.is(Opcode::Loop) && Each.Operands.empty());
  }

  /// Lists what every iteration does. False at a jump, which what follows may rely on.
  bool listFrom(ir::Block &Part) {
    for (Op *Top : Part.Ops) {
      bool Jumps = false, MayMove = true;
      walkFrom(*Top, [&](const Op &Each) {
        Jumps |= Each.is(Opcode::Goto);
        MayMove &= mayMove(Each, *Top);
      });
      if (Top->is(Opcode::Scope) ? !listFrom(*Top->Bodies[0]) : Jumps)
        return false;
      if (MayMove && !Top->is(Opcode::Scope)) {
        Invariant.insert(Top);
        walkFrom(*Top, [&](Op &Each) { Owners[&Each] = Top; });
      }
    }
    return true;
  }

  Op *moverOf(const Op *Each) const {
    Op *Top = Owners.lookup(Each);
    return Invariant.contains(Top) ? Top : nullptr;
  }

  /// Takes out the ops that need one that stays, and the variables and buffers that such a one
  /// writes. One that is only read would have to be complete by then.
  bool dropOne() {
    const std::size_t Before = Invariant.size();
    std::set<const Op *> Read;
    ir::walk(Body, [&](Op &Each) {
      const std::vector<const Op *> Written = writtenBy(Each);
      for (const Op *Part : Each.Operands) {
        const Op *Base = Part->isPointer() ? baseOf(Part) : Part;
        const bool Writes = llvm::is_contained(Written, Base);
        if (!moverOf(&Each)) {
          Read.insert(Base);
          if (Writes || Part->is(Opcode::Variable) || Part->isWide() ||
              (Part->isPointer() && Each.is(Opcode::Write)))
            Invariant.remove(moverOf(Base));
        } else if ((Body.contains(*Part) ? !moverOf(Part) : Changed.contains(Base)) ||
                   (Each.is(Opcode::Load) && !Body.contains(*Base) && Changed.contains(Base)) ||
                   (Writes && Read.contains(Base))) {
          Invariant.remove(moverOf(&Each));
        }
      }
      if (Each.Symbol == rt::Reserve && moverOf(&Each) && isSwapped(Each))
        Invariant.remove(moverOf(&Each));
    });
    return Invariant.size() < Before;
  }

  bool isSwapped(const Op &Reserve) const {
    return ir::any(*IR.Code.Body, [&](const Op &Each) {
      return Each.has(ir::flag::Swaps) && llvm::is_contained(Each.Operands, Reserve.Operands[1]);
    });
  }

  bool isMovedBy(const Op &Subscript, const Op &Number, int Depth = 0) const {
    constexpr int Deepest = 6;
    return &Subscript == &Number ||
           (Depth < Deepest && Subscript.isPure() && Body.contains(Subscript) &&
            (Depth > 0 || !moverOf(&Subscript)) &&
            llvm::any_of(
                Subscript.Operands,
                [&](const Op *Part) { return isMovedBy(*Part, Number, Depth + 1); }));
  }

  /// LLVM moves a load by itself, but a subscript that is made of one is not seen to be linear.
  bool isWorthMoving(Op &Top) const {
    bool IsCostly = Top.is(Opcode::Load) && ir::any(Body, [&](const Op &Each) {
                      return Each.is(Opcode::Load) && isMovedBy(*Each.Operands[1], Top);
                    });
    walkFrom(Top, [&](const Op &Each) { IsCostly |= Each.Facts || Each.has(ir::flag::Pinned); });
    return IsCostly;
  }

  void move() {
    ir::Builder &B = IR.B;
    const int Entry = Loop.Facts->EntryGuard,
              Lost = deriveGuard(IR.Result, Entry, Guard::Retry, bet());
    insertOps(B, *Loop.Parent, positionOf(Loop), [&] {
      if (const ir::Val Runs = B.less(B.index(0), anyValue(Loop.Operands[0])); !Runs.is(1))
        B.guard(Runs, Lost);
      for (Op *Top : Invariant) {
        walkFrom(*Top, [&](Op &Each) {
          if (Each.canFail())
            Each.GuardNumber = Each.is(Opcode::Poll) ? Entry : Lost;
          if (Each.Facts)
            Each.Facts->EntryGuard = Entry;
        });
        moveHere(B, *Top);
      }
    });
  }

  RegionIR &IR;
  Op &Loop;
  ir::Block &Body;
  std::set<const Op *> Changed;
  llvm::SetVector<Op *> Invariant;         ///< The ops to move, with all that is below them.
  llvm::DenseMap<const Op *, Op *> Owners; ///< The one of those that each op is below.
};

} // namespace

void hoistInvariants(RegionIR &IR) {
  forEachSerialLoop(*IR.Code.Body, [&](Op &Loop) {
    if (!Loop.Operands.empty() && Loop.Facts->Repeats && !Loop.Facts->IsElementwise)
      Hoister(IR, Loop).run();
  });
}

} // namespace rcc
