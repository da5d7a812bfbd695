// CountWhileLoops.cpp: gives a `while` loop that only steps a variable to a bound its trip count.
//
//   while (j <= n) { ...; j <- j + 1 }
//
// The other passes then see a `for` loop. It is a bet that the count is no more than a length can
// be.
#include "frontend/passes/Accesses.h"
#include "frontend/passes/Rewrite.h"

namespace rcc {

using ir::Op;
using ir::Opcode;
using ir::Val;

namespace {

class Counter {
public:
  Counter(RegionIR &IR, Op &Loop) : IR(IR), B(IR.B), Loop(Loop), Body(*Loop.Bodies[0]) {}

  void run() {
    if (!IR.Options.Blacklist.contains(bet()) && findTest(Body) && findStep() && findExits() &&
        !(isOwn() && callsHost(Body)))
      convert();
  }

private:
  const Node *code() const { return IR.Result.Sites[Loop.Facts->Site].Code; }
  Speculation bet() const { return {code(), Assumption::Counted}; }
  bool isOwn() const { return code() == IR.Start.At; }

  /// The first thing that an iteration does must be the loop's only way out.
  bool findTest(const ir::Block &Part) {
    for (Op *Each : Part.Ops) {
      if (Each->is(Opcode::Scope))
        return findTest(*Each->Bodies[0]);
      if (Each->is(Opcode::Read) || (Each->isPure() && !Each->has(ir::flag::Pinned)))
        Head.push_back(Each);
      else if (!Each->is(Opcode::Variable) && !Each->is(Opcode::Poll) &&
               !Each->has(ir::flag::Commit))
        return isTest(*(Test = Each));
    }
    return false;
  }

  bool isTest(const Op &If) const {
    if (!If.is(Opcode::If) || !If.Bodies[0]->Ops.empty() || If.Bodies[1]->Ops.size() != 1)
      return false;
    const Op &Jump = *If.Bodies[1]->Ops[0];
    return Jump.is(Opcode::Goto) && Jump.Target->Bodies[0] == Loop.Parent &&
           Loop.Parent->Ops.back() == &Loop && !ir::any(Body, [&](const Op &Each) {
             return Each.is(Opcode::Goto) && &Each != &Jump && !Body.contains(*Each.Target);
           });
  }

  /// The loop goes on while `Room` is positive, and each iteration takes `Stride` from that.
  bool findStep() {
    IsInclusive = Test->Operands[0]->is(Opcode::Not);
    Order = IsInclusive ? Test->Operands[0]->Operands[0] : Test->Operands[0];
    if (!Order->is(Opcode::Less) || Order->Operands[0]->Ty != ir::Type::Index)
      return false;
    const Affine Room = ir::linearForm(*high()).plus(ir::linearForm(*low()), -1).value();
    for (auto [Term, Factor] : Room.Terms) {
      Op *Part = static_cast<Op *>(const_cast<void *>(Term));
      if (!Body.contains(*Part))
        continue;
      if (Now || !Part->is(Opcode::Read) || std::abs(Factor) != 1)
        return false;
      std::tie(Now, Stride) = std::pair(Part, -Factor);
    }
    if (!Now)
      return false;
    std::vector<Op *> Uses;
    ir::walk(Body, [&](Op &Each) {
      if (llvm::is_contained(Each.Operands, Now->Operands[0]) && &Each != Now)
        Uses.push_back(&Each);
    });
    if (Uses.size() != 1 || !Uses[0]->is(Opcode::Write) || Uses[0]->Parent != &Body)
      return false;
    Write = Uses[0];
    const Affine Gap = ir::linearForm(*Write->Operands[1]).plus(ir::linearForm(*Now), -1).value();
    Step = Gap.Offset;
    Stride *= Step;
    return Gap.Terms.empty() && Stride > 0 && Stride <= ir::LargestFactor;
  }

  Op *low() const { return Order->Operands[IsInclusive ? 1 : 0]; }
  Op *high() const { return Order->Operands[IsInclusive ? 0 : 1]; }

  /// No exit may serve both the loop and what follows it.
  bool findExits() {
    std::set<int> Others;
    ir::walk(*IR.Code.Body, [&](const Op &Each) {
      std::set<int> &Side = Body.contains(Each) ? Exits : Others;
      if (Each.canFail())
        Side.insert(IR.Result.Guards[Each.GuardNumber].Exit);
      if (Each.Facts)
        Side.insert(IR.Result.Guards[Each.Facts->EntryGuard].Exit);
    });
    auto ShowsLoop = [&](int Number) {
      return ir::any(*IR.Code.Exits[Number], [&](const Op &Each) {
        return llvm::any_of(Each.Operands, [&](const Op *Part) { return Body.contains(*Part); });
      });
    };
    std::erase_if(Exits, [&](int Number) { return Others.contains(Number) && !ShowsLoop(Number); });
    return IR.Code.Subroutines.empty() &&
           llvm::none_of(Exits, [&](int Number) { return Others.contains(Number); });
  }

  void convert() {
    Op *Variable = Now->Operands[0];
    Val Start, Count;
    insertOps(B, *Loop.Parent, positionOf(Loop), [&] {
      Start = B.read(Variable, ir::Range::wholes());
      Copier AtStart{B, Body, {{Now, Start.Def}}};
      const Val Room = B.add(B.subtract(AtStart(high()), AtStart(low())), IsInclusive);
      Count = B.max(B.add(Room, Stride - 1), B.index(0));
      Count =
          Stride == 1 ? Count : B.call(rt::NaturalQuotient, {Count, B.index(Stride)}, Count.Bounds);
      B.guard(B.lessEqual(Count, B.index(ir::IntMax)),
              deriveGuard(IR.Result, Loop.Facts->EntryGuard, Guard::Retry, bet()));
    });
    auto After = [&](Val Iterations) {
      return B.add(Start, B.multiply(B.index(Step), Iterations));
    };
    insertOps(B, *Loop.Parent, positionOf(Loop) + 1, [&] {
      B.write(Variable, After(Count));
      repeatHead();
      report(Count);
    });
    llvm::erase(Test->Parent->Ops, Test);
    llvm::erase(Body.Ops, Write);
    insertOps(B, Body, 0, [&] {
      Loop.Facts->Counter = B.emit(Opcode::Counter, ir::Type::Index);
      Loop.Facts->Counter->Target = Count.Def;
      Now->Operands = {Start.Def, B.multiply(B.index(Step), anyValue(Loop.Facts->Counter)).Def};
      Now->Code = Opcode::Add;
    });
    for (const int Number : Exits)
      insertOps(B, *IR.Code.Exits[Number], 0,
                [&] { report(B.add(anyValue(Loop.Facts->Counter), 1)); });
    Loop.Operands = {Count.Def};
    Loop.Facts->WhySerial = code()->Does.SuperAssigns ? Reason(why::SuperAssigns) : Reason();
    const std::set<const Op *> Changed = changedBy(Body);
    Loop.Facts->CanRerun |= llvm::none_of(accessesOf(Body), [&](const Access &Each) {
      return !Each.writes() && Changed.contains(Each.Base);
    });
  }

  /// What follows the loop has used the values that its last test saw.
  void repeatHead() {
    Copier Again{B, Body, {}};
    for (Op *Each : Head)
      Again.Copies[Each] =
          (Each->is(Opcode::Read) ? B.read(Each->Operands[0], {}) : Again(Each)).Def;
    ir::walk(*IR.Code.Body, [&](Op &User) {
      if (!Body.contains(User))
        substitute(User, Again.Copies);
    });
    for (auto [Number, Exit] : llvm::enumerate(IR.Code.Exits))
      if (!Exits.contains(static_cast<int>(Number)))
        ir::walk(*Exit, [&](Op &User) { substitute(User, Again.Copies); });
  }

  /// As count-iterations would have.
  void report(Val Iterations) {
    if (isOwn())
      B.effect(rt::CountIterations, {B.name(rt::Task), Iterations});
  }

  RegionIR &IR;
  ir::Builder &B;
  Op &Loop;
  ir::Block &Body;
  std::vector<Op *> Head; ///< The values that come before the test.
  Op *Test = nullptr, *Order = nullptr, *Now = nullptr, *Write = nullptr;
  bool IsInclusive = false;
  std::int64_t Step = 0, Stride = 0;
  std::set<int> Exits; ///< From inside it.
};

} // namespace

void countWhileLoops(RegionIR &IR) {
  forEachSerialLoop(*IR.Code.Body, [&](Op &Loop) {
    if (Loop.Operands.empty() && Loop.Facts->Repeats &&
        Loop.Facts->WhySerial.Id == ReasonId::CountUnknown)
      Counter(IR, Loop).run();
  });
}

} // namespace rcc
