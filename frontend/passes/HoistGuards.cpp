// HoistGuards.cpp: tests once, in front of a loop, what each iteration would test.
//
//   for (i in 2:n) y[i] <- x[i - 1]        # check x[1] and x[n - 1]; then the loop is check-free
//
// A subscript that is linear in the counter is within bounds throughout if it is at both ends.
// Hoisting is never wrong: if the early test fails, the region is compiled again with that guard
// left in place. So the only question is whether it is a good bet. It is not under a condition on
// the counter, such as `if (i > 1)`, which is usually there to keep the subscript in bounds.
#include "frontend/passes/Passes.h"

namespace rcc {

using ir::Op;
using ir::Opcode;
using ir::Val;

namespace {

class Hoister {
public:
  Hoister(RegionIR &IR, Op &Loop) : IR(IR), B(IR.B), Loop(Loop), Body(*Loop.Bodies[0]) {}

  /// False if later guards must stay, because an iteration may end here by design.
  bool hoistFrom(ir::Block &Part) {
    bool MayGoOn = true;
    llvm::erase_if(Part.Ops, [&](Op *Each) {
      if (MayGoOn && Each->isGuard() && hoist(*Each))
        return true;
      IsCertain &= !Each->isGuard() && Each->Code != Opcode::If && Each->Code != Opcode::Loop;
      if (IsCertain && Each->is(Opcode::Load) && isInvariantLoad(*Each))
        Degrees[Each] = 0;
      if (Each->is(Opcode::Scope) ||
          (Each->is(Opcode::If) && dependsOnLoad(*Each->Operands[0], Body))) {
        for (ir::Block *Inner : Each->Bodies)
          MayGoOn = MayGoOn && hoistFrom(*Inner);
      } else if (Each->is(Opcode::If)) {
        for (ir::Block *Inner : Each->Bodies)
          MayGoOn &= !ir::any(*Inner, [&](const Op &Jump) {
            return Jump.is(Opcode::Goto) && !Inner->contains(*Jump.Target);
          });
      }
      return false;
    });
    return MayGoOn;
  }

private:
  static constexpr int NotLinear = 2;

  bool isInvariantLoad(const Op &Load) {
    const Op *Data = Load.Operands[0];
    return isReal(Load.Ty) && !Body.contains(*Data) && degreeOf(Load.Operands[1]) == 0 &&
           !ir::any(Body, [&](const Op &Each) {
             return Each.Callee || (Each.is(Opcode::Effect) && !Each.has(ir::flag::Commit)) ||
                    (Each.is(Opcode::Store) && Each.Operands[0] == Data);
           });
  }

  /// 0 if `Value` is the same in every iteration, 1 if it is linear in the counter.
  int degreeOf(const Op *Value) {
    if (!Body.contains(*Value) || Value == Loop.Facts->Counter)
      return Value == Loop.Facts->Counter;
    if (auto Known = Degrees.find(Value); Known != Degrees.end())
      return Known->second;
    if (!Value->isPure() || Value->has(ir::flag::Pinned))
      return NotLinear;
    int Highest = 0, Total = 0;
    for (const Op *Operand : Value->Operands) {
      Highest = std::max(Highest, degreeOf(Operand));
      Total += degreeOf(Operand);
    }
    bool IsSum = Value->is(Opcode::Add) || Value->is(Opcode::Subtract);
    bool KeepsLinear = Value->Ty == ir::Type::Index && (IsSum || Value->is(Opcode::Multiply));
    return Degrees[Value] =
               Total > 0 && !KeepsLinear ? NotLinear : std::min(IsSum ? Highest : Total, NotLinear);
  }

  Val isEmpty() { return B.equal({Loop.Operands[0], ir::Range::lengths()}, 0); }

  /// What `Value` is in the iteration numbered `Counter`.
  Val valueAt(Op *Value, Val Counter) {
    if (Value == Loop.Facts->Counter)
      return Counter;
    if (!Body.contains(*Value))
      return {Value, ir::Range::wholes()};
    Op *&Copy = Copies[{Value, degreeOf(Value) == 0 ? nullptr : Counter.Def}];
    if (!Copy) {
      llvm::SmallVector<Val> Operands;
      for (Op *Operand : Value->Operands)
        Operands.push_back(valueAt(Operand, Counter));
      auto Emit = [&] { return Val{B.emit(Value->Code, Value->Ty, Operands), {}}; };
      if (Value->is(Opcode::Load)) { // Its subscript is only known to be valid if the loop runs.
        Copy = B.choose(isEmpty(), [&] { return B.constant(Value->Ty, 0); }, Emit).Def;
      } else {
        Copy = Emit().Def;
        Copy->Symbol = Value->Symbol;
      }
    }
    return {Copy, ir::Range::wholes()};
  }

  bool hoist(const Op &Test) {
    const Guard &Original = IR.Result.Guards[Test.GuardNumber];
    const Speculation Bet{Original.At, Assumption::Hoisted};
    bool IsCheck = Test.is(Opcode::Check);
    auto IsInvariant = [&](const Op *Operand) { return degreeOf(Operand) == 0; };
    if (Test.isMarked(ir::mark::Immovable) || IR.Options.Blacklist.contains(Bet) ||
        (Original.Then != Guard::Deoptimise && Original.Then != Guard::Retry) ||
        (!IsCheck && Test.Operands[0]->isFalse()) ||
        degreeOf(Test.Operands[0]) > (IsCheck ? 1 : 0) ||
        !llvm::all_of(llvm::drop_begin(Test.Operands), IsInvariant))
      return false;

    int Number = deriveGuard(IR.Result, Loop.Facts->EntryGuard, Guard::Retry, Bet);
    IR.Result.Guards[Number].At = Bet.first;
    Val Count{Loop.Operands[0], ir::Range::lengths()}, First = B.index(0), IsEmpty = isEmpty();
    if (!IsCheck) {
      B.guard(B.either(IsEmpty, valueAt(Test.Operands[0], First)), Number);
      return true;
    }
    Val Limit = valueAt(Test.Operands[1], First),
        Excused = B.either(IsEmpty, valueAt(Test.Operands[2], First));
    for (Val End : {First, B.add(Count, -1)})
      if (End.Def == First.Def || !IsInvariant(Test.Operands[0]))
        B.emit(Opcode::Check, ir::Type::Void, {valueAt(Test.Operands[0], End), Limit, Excused})
            ->GuardNumber = Number;
    return true;
  }

  RegionIR &IR;
  ir::Builder &B;
  Op &Loop;
  ir::Block &Body;
  bool IsCertain = true; ///< The first iteration gets this far, once the hoisted guards have held.
  std::map<const Op *, int> Degrees;
  std::map<std::pair<const Op *, const Op *>, Op *> Copies;
};

/// Inner loops go first, so that what comes out of them can move on.
void hoistIn(RegionIR &IR, ir::Block &Part) {
  for (std::size_t Index = 0; Index < Part.Ops.size(); ++Index) {
    Op &Each = *Part.Ops[Index];
    for (ir::Block *Inner : Each.Bodies)
      hoistIn(IR, *Inner);
    if (Each.is(Opcode::Loop) && !Each.Operands.empty())
      Index += insertOps(IR.B, Part, Index, [&] { Hoister(IR, Each).hoistFrom(*Each.Bodies[0]); });
  }
}

} // namespace

void hoistGuards(RegionIR &IR) { hoistIn(IR, *IR.Code.Body); }

} // namespace rcc
