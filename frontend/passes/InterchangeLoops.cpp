// InterchangeLoops.cpp: changes the order of a nest that fills a matrix.
//
//   for (i in 1:n) for (j in 1:m) d[i + 1, j + 1] <- cost + min(d[i, j], d[i, j + 1], d[i + 1, j])
//
// One that goes row by row is made to go down columns. If each element then waits for the one
// before it, four columns are done together: the CPU overlaps their chains, as a wavefront.
//
// Both are right unless some element is touched in an earlier row and a later column. No state in
// the middle of the new nest is one of R's, so it has no poll, which a nest that fills a matrix can
// do without; and any guard starts the region again.
#include "frontend/passes/Accesses.h"
#include "frontend/passes/Counts.h"
#include "frontend/passes/Rewrite.h"

namespace rcc {

using ir::Op;
using ir::Opcode;

namespace {

/// The loop that ends the body of `Outer`, if all before it may as well be done inside it.
Op *perfectlyNested(const Op &Outer) {
  const ir::Block &Body = *Outer.Bodies[0];
  Op *Inner = Body.Ops.empty() ? nullptr : Body.Ops.back();
  auto IsCounted = [](const Op &Each) {
    return Each.is(Opcode::Loop) && !Each.Operands.empty() && Each.Facts->Counter &&
           Each.Facts->Repeats && !Each.Facts->IsElementwise && !Each.Facts->WhySerial;
  };
  const std::set<const Op *> Changed = changedBy(*Outer.Bodies[0]);
  auto MaySink = [&](const Op *Each) {
    if (Each->is(Opcode::Load))
      return !Changed.contains(baseOf(Each->Operands[0]));
    return (Each->isPure() && !Each->has(ir::flag::Pinned)) || Each->is(Opcode::Counter) ||
           Each->is(Opcode::Poll) || Each->is(Opcode::Read);
  };
  return Inner && IsCounted(Outer) && IsCounted(*Inner) && !Body.contains(*Inner->Operands[0]) &&
                 llvm::all_of(llvm::drop_end(Body.Ops), MaySink) && isInnermost(*Inner->Bodies[0])
             ? Inner
             : nullptr;
}

bool isBetterTurned(const Op &Outer, const Op &Inner) {
  int Gain = 0;
  bool Fills = false;
  for (const Access &Each : accessesOf(*Inner.Bodies[0])) {
    if (!Each.Index || !Each.Index->is(Opcode::Cell))
      continue;
    auto Follows = [&](int Dimension, const Op &Loop) {
      return ir::linearForm(*Each.Index->Operands[Dimension]).Terms.contains(Loop.Facts->Counter);
    };
    const bool IsAcross = Follows(0, Outer) && Follows(1, Inner) && !Follows(0, Inner);
    Gain += IsAcross ? 1 : Follows(0, Inner) && Follows(1, Outer) ? -1 : 0;
    Fills |= IsAcross && Each.writes();
  }
  return Fills && Gain > 0;
}

bool mayTurn(const Op &Outer, const Op &Inner) {
  ir::Block &Body = *Outer.Bodies[0];
  auto Acts = [&](const Op &Each) {
    return Each.is(Opcode::Effect) || Each.has(ir::flag::MainThread) ||
           (Each.is(Opcode::Goto) && !Inner.Bodies[0]->contains(*Each.Target));
  };
  return carriedBy(Body).empty() && !ir::any(Body, Acts) &&
         allDependences({&Outer, &Inner}, [](const Access &, const DependenceVector &Vector) {
           return Vector[0] == 0 || Vector[1] == 0 ||
                  (Vector[0] && Vector[1] && (*Vector[0] > 0) == (*Vector[1] > 0));
         });
}

void turn(Op &Outer, Op &Inner) {
  ir::Block &Around = *Outer.Bodies[0], &Within = *Inner.Bodies[0];
  ir::eraseIf(Around, [](const Op &Each) { return Each.is(Opcode::Poll); });
  llvm::erase(Within.Ops, Inner.Facts->Counter);
  Within.Ops.insert(Within.Ops.begin(), Around.Ops.begin(), Around.Ops.end() - 1);
  Around.Ops = {Inner.Facts->Counter, &Inner};
  for (ir::Block *Each : {&Around, &Within})
    for (Op *Moved : Each->Ops)
      Moved->Parent = Each;
  std::swap(Outer.Operands, Inner.Operands);
  std::swap(Outer.Facts->Counter, Inner.Facts->Counter);
  Inner.Facts->EntryGuard = Outer.Facts->EntryGuard;
  Inner.Facts->CanRerun = false;
}

/// Whether the inner loop stores what its next iteration loads, and the outer one does the same.
bool isChained(const Op &Outer, const Op &Inner) {
  std::array<bool, 2> IsCarried{};
  allDependences({&Outer, &Inner}, [&](const Access &Store, const DependenceVector &Vector) {
    for (int Level = 0; Level < 2 && Store.Index->is(Opcode::Cell); ++Level)
      IsCarried[Level] |= Vector[Level].value_or(0) != 0 && Vector[1 - Level] == 0;
    return true;
  });
  return IsCarried[0] && IsCarried[1];
}

/// Has the nest's guards start the region again. False if they cannot.
bool betOnNoFailure(RegionIR &IR, const Op &Outer) {
  std::vector<Op *> Guards;
  ir::walk(*Outer.Bodies[0], [&](Op &Each) {
    if (Each.isGuard())
      Guards.push_back(&Each);
  });
  const Speculation Bet{IR.Result.Sites[Outer.Facts->Site].Code, Assumption::Reordered};
  if (!Guards.empty() && (IR.Options.Blacklist.contains(Bet) || !canRestart(IR)))
    return false;
  const int Restart = Guards.empty() ? 0 : addRestart(IR, Bet);
  for (Op *Each : Guards)
    Each->GuardNumber = Restart;
  return true;
}

/// The nest to turn, or null.
Op *innerToTurn(RegionIR &IR, const Op &Outer, bool (&Gains)(const Op &, const Op &)) {
  Op *Inner = perfectlyNested(Outer);
  return Inner && Gains(Outer, *Inner) && mayTurn(Outer, *Inner) && betOnNoFailure(IR, Outer)
             ? Inner
             : nullptr;
}

void turnInStrips(ir::Builder &B, Op &Outer, Op &Inner) {
  constexpr std::int64_t Width = 4;
  ir::Block &Home = *Outer.Parent;
  const std::size_t Place = positionOf(Outer);
  llvm::erase(Home.Ops, &Outer);
  insertOps(B, Home, Place, [&] {
    const ir::Val Total{Outer.Operands[0], ir::Range::lengths()};
    const ir::Val Strips =
        B.call(rt::NaturalQuotient, {B.add(Total, Width - 1), B.index(Width)}, Total.Bounds);
    emitLoopLike(B, Outer, Strips, [&](ir::Val Strip) {
      const ir::Val First = B.multiply(Strip, B.index(Width));
      restartCounter(B, Outer, First, B.min(B.subtract(Total, First), B.index(Width)));
      Outer.Bodies[0]->Parent = B.append(&Outer)->Parent;
    })->Facts->WhySerial = why::OrderMatters;
  });
  turn(Outer, Inner);
}

} // namespace

void interchangeLoops(RegionIR &IR) {
  forEachSerialLoop(*IR.Code.Body, [&](Op &Outer) {
    if (Op *Inner = innerToTurn(IR, Outer, isBetterTurned))
      turn(Outer, *Inner);
  });
}

void formWavefronts(RegionIR &IR) {
  forEachSerialLoop(*IR.Code.Body, [&](Op &Outer) {
    if (Op *Inner = innerToTurn(IR, Outer, isChained))
      turnInStrips(IR.B, Outer, *Inner);
  });
}

} // namespace rcc
