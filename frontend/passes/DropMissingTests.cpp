// DropMissingTests.cpp: finds the integers that cannot be NA, even after a stay in memory.
//
//   counts <- integer(k); for (b in bins) counts[b] <- counts[b] + 1L
//
// Lowering takes any integer that it loads for one that may be NA. But a buffer of the region's own
// holds only what the region stores in it. So NA is followed from where it can arise, through
// values, variables and memory, without regard to order. What it never reaches needs no test.
#include "frontend/passes/Rewrite.h"

namespace rcc {

using ir::Op;
using ir::Opcode;
using ir::Type;

namespace {

rt::Symbol plainFormOf(const Op &Each) { return ir::infoOf(Each.Symbol).WithoutNA; }

bool isNA(const Op &Each) {
  return Each.is(Opcode::Constant) && Each.Ty == Type::Int && Each.Integer == RCC_NA_INT;
}

bool isTestForNA(const Op &Each) { return Each.is(Opcode::Equal) && isNA(*Each.Operands[1]); }

/// The graph along which NA can travel. A pointer stands for the elements that it reaches.
class Flow {
public:
  explicit Flow(ir::Unit &Code) {
    survey(*Code.Prologue, {});
    survey(*Code.Body, {});
    while (!Pending.empty())
      for (const Op *Next : Successors[Pending.pop_back_val()])
        reach(Next);
  }

  bool mayBeNA(const Op &User, const Op *Operand) const {
    return Operand->Ty == Type::Int && (isNA(*Operand) || Reached.contains(Operand)) &&
           !Guarded.contains({&User, Operand});
  }

private:
  using Facts = std::set<const Op *>;

  static bool holdsIntegers(const Op &Each) {
    return Each.Ty == Type::Int || Each.Ty == Type::IntPointer;
  }

  void reach(const Op *Each) {
    if (Reached.insert(Each).second)
      Pending.push_back(Each);
  }

  void connect(const Op &User, const Op *From, const Op *To) {
    if (!holdsIntegers(*From) || Guarded.contains({&User, From}))
      return;
    Successors[From].push_back(To);
    if (From->isPointer() && To->isPointer()) // A store through either shows in both.
      Successors[To].push_back(From);
    if (!From->Parent && (isNA(*From) || !From->is(Opcode::Constant)))
      reach(From);
  }

  static bool passesOperandsOn(const Op &Each) {
    if (Each.is(Opcode::Convert))
      return isWhole(Each.Operands[0]->Ty);
    if (Each.is(Opcode::Load))
      return Each.Operands[0]->Ty == Type::IntPointer;
    return Each.is(Opcode::Read) || Each.is(Opcode::Variable) || Each.is(Opcode::Select) ||
           Each.is(Opcode::Add) || Each.Symbol == rt::Reserve || plainFormOf(Each) != rt::None;
  }

  static bool leavesMemoryClean(const Op &Each) {
    return Each.is(Opcode::Convert) || Each.has(ir::flag::StoresNoNA);
  }

  void addEdges(const Op &Each) {
    if (Each.is(Opcode::Write) || Each.is(Opcode::Store))
      return connect(Each, Each.Operands.back(), Each.Operands[0]);
    const bool PassesOn = holdsIntegers(Each) && passesOperandsOn(Each);
    if (holdsIntegers(Each) && !PassesOn)
      reach(&Each);
    for (const Op *Operand : Each.Operands)
      if (PassesOn)
        connect(Each, Operand, &Each);
      else if (Operand->isPointer() && !leavesMemoryClean(Each))
        reach(Operand);
  }

  /// Adds the values that are not NA if `Condition` is `Truth`.
  static void learn(const Op &Condition, bool Truth, Facts &Present) {
    if (Truth ? Condition.Symbol == rt::IsSmall : isTestForNA(Condition))
      Present.insert(Condition.Operands[0]);
    else if (Condition.is(Opcode::Not) || Condition.is(Truth ? Opcode::And : Opcode::Or))
      for (const Op *Part : Condition.Operands)
        learn(*Part, Truth != Condition.is(Opcode::Not), Present);
  }

  /// An integer that has served as a subscript is not NA.
  static void learnFromCheck(const Op &Test, Facts &Present) {
    const Op &Index = *Test.Operands[0];
    if (Test.Operands[2]->isFalse() && Index.is(Opcode::Subtract) &&
        Index.Operands[0]->is(Opcode::Convert) && Index.Operands[1]->is(Opcode::Constant) &&
        Index.Operands[1]->Integer >= 0)
      Present.insert(Index.Operands[0]->Operands[0]);
  }

  void survey(const ir::Block &Body, Facts Present) {
    for (const Op *Each : Body.Ops) {
      for (const Op *Operand : Each->Operands)
        if (Present.contains(Operand))
          Guarded.emplace(Each, Operand);
      addEdges(*Each);
      if (Each->is(Opcode::Guard))
        learn(*Each->Operands[0], true, Present);
      if (Each->is(Opcode::Check))
        learnFromCheck(*Each, Present);
      for (const ir::Block *Inner : Each->Bodies)
        survey(*Inner, Present);
      if (Each->Callee && Entered.insert(Each->Callee).second) {
        survey(*Each->Callee->Body, {});
        for (const Op *Result : Each->Callee->Results)
          if (Result->isPointer())
            reach(Result);
      }
    }
  }

  std::map<const Op *, std::vector<const Op *>> Successors;
  std::set<std::pair<const Op *, const Op *>> Guarded; ///< A use, of a value that has been tested.
  std::set<const ir::Subroutine *> Entered;
  std::set<const Op *> Reached;
  llvm::SmallVector<const Op *> Pending;
};

/// What a logical operation comes to, now that an operand may be constant. Null if it stays.
Op *folded(ir::Builder &B, const Op &Each) {
  if (Each.is(Opcode::Not) && Each.Operands[0]->is(Opcode::Constant))
    return B.boolean(Each.Operands[0]->isFalse()).Def;
  if (Each.is(Opcode::And) || Each.is(Opcode::Or))
    for (int Side : {0, 1})
      if (Op *Part = Each.Operands[Side]; Part->is(Opcode::Constant))
        return Part->isFalse() == Each.is(Opcode::And) ? Part : Each.Operands[1 - Side];
  return nullptr;
}

} // namespace

void dropMissingTests(RegionIR &IR) {
  const Flow Missing(IR.Code);
  Substitution Simpler;
  ir::walk(*IR.Code.Body, [&](Op &Each) {
    auto MayBeNA = [&](const Op *Operand) { return Missing.mayBeNA(Each, Operand); };
    substitute(Each, Simpler);
    if (isTestForNA(Each) && !MayBeNA(Each.Operands[0]))
      Simpler[&Each] = IR.B.boolean(false).Def;
    else if (Op *Result = folded(IR.B, Each))
      Simpler[&Each] = Result;
    else if (plainFormOf(Each) != rt::None && llvm::none_of(Each.Operands, MayBeNA))
      Each.Symbol = plainFormOf(Each);
  });
  ir::eraseIf(*IR.Code.Body, [&](const Op &Each) {
    return Each.is(Opcode::Guard) && Each.Operands[0] == IR.B.boolean(true).Def;
  });
}

} // namespace rcc
