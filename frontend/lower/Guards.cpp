// Guards.cpp: the tests that leave native code, and the paths that end in one.
#include "frontend/lower/Callbacks.h"
#include "frontend/lower/Labels.h"
#include "frontend/lower/Lowering.h"

namespace rcc {

using ir::Opcode;
using ir::Type;

Speculation Lowering::speculation(Assumption Assumed) const {
  if (Assumed != Assumption::None)
    return {Walk.Current, Assumed};
  return Lazy.EagerCall ? Speculation{Lazy.EagerCall, Assumption::Eager} : Speculation{};
}

int Lowering::addGuard(Guard::Action Then, const Reason &Why, Assumption Assumed) {
  Result.Guards.push_back({.Then = Then,
                           .Exit = exitOf(*Now.Latest),
                           .Statement = Walk.Statement,
                           .Assumed = speculation(Assumed),
                           .At = Walk.Current,
                           .Why = Why});
  return static_cast<int>(Result.Guards.size()) - 1;
}

int Lowering::addInterruptGuard(const Reason &Why) {
  const int Number = addGuard(Guard::Deoptimise, Why), Way = interruptExit();
  Result.Guards[Number].Exit = Way;
  return Number;
}

int Lowering::interruptExit() {
  const Bindings Progress = progress();
  return Progress.empty() ? exitOf(*Now.Latest) : writeExit(*Now.Latest, nullptr, Progress);
}

/// The variables that `<<-` may have assigned since the checkpoint, and that outlast an interrupt.
/// None if an exit could not show them all.
Bindings Lowering::progress() const {
  if (!Recursions.empty() || !Walk.Statement->At->Does.SuperAssigns ||
      (isAtRoot() && Loop.HasCheckpoints && !Now.HasActed))
    return {};
  Bindings Progress;
  for (const auto &[Name, Held] : Now.Variables) {
    if (Name.Is != Key::Variable || !Whole.sharedNames().contains(Name.Name) || Name.Frame > 0 ||
        (Name.Frame == 0 && !Whole.isExposed()))
      continue;
    if (Held.has(Elements::Lazy) || unknownLabelsIn(Held) || Held.Is == Value::Missing)
      return {};
    Progress.emplace(Name, Held);
  }
  return Progress;
}

void Lowering::guard(Val Condition, const Reason &Why, Assumption Assumed) {
  if (Condition.is(0))
    throw Unsupported{Why, Walk.Current, Walk.Statement, speculation(Assumed)};
  if (B.isKnown(Condition))
    return;
  // `x[i] == y[j]` tests two integers for NA. Apart, one test may be hoisted.
  if (const ir::Op *Either = Condition.Def->is(Opcode::Not) ? Condition.Def->Operands[0] : nullptr;
      Either && Either->is(Opcode::Or) && llvm::all_of(Either->Operands, [](const ir::Op *Part) {
        return Part->is(Opcode::Equal) && Part->Operands[0]->Ty == Type::Int;
      })) {
    for (ir::Op *Part : Either->Operands)
      guard(B.invert({Part, {}}), Why, Assumed);
    return B.assume(Condition);
  }
  B.guard(Condition, addGuard(Guard::Deoptimise, Why, Assumed));
  B.assume(Condition);
}

Val Lowering::check(Val Index, Val Limit, const Reason &Why, Assumption Assumed, Val Excused) {
  Excused = Excused ? Excused : B.boolean(false);
  bool IsCounter = Index.Def->is(Opcode::Counter) && Index.Def->Target == Limit.Def;
  Val Holds = B.either(Excused, B.both(B.lessEqual(B.index(0), Index), B.less(Index, Limit)));
  if (Holds.is(0))
    guard(Holds, Why, Assumed);
  if (!IsCounter && !B.isKnown(Holds)) {
    int Number = addGuard(Guard::Deoptimise, Why, Assumed);
    B.emit(Opcode::Check, Type::Void, {Index, Limit, Excused})->GuardNumber = Number;
    B.assume(Holds);
  }
  return Excused.is(0) ? B.narrow(Index, {0, Limit.Bounds.High - 1}) : Index;
}

bool Lowering::mayAssume(Assumption Assumed) const {
  return !Options.Blacklist.contains({Walk.Current, Assumed});
}

bool Lowering::speculate(Val Condition, const Reason &Why, Assumption Assumed) {
  if (B.isKnown(Condition))
    return true;
  if (Condition.is(0) || !mayAssume(Assumed))
    return false;
  guard(Condition, Why, Assumed);
  return true;
}

bool Lowering::bet(Val Condition, Speculation Assumed) {
  if (B.isKnown(Condition))
    return true;
  if (Condition.is(0) || Options.Blacklist.contains(Assumed))
    return false;
  int Number = addGuard(Guard::Retry, why::Unexpected);
  Result.Guards[Number].Assumed = Assumed;
  B.guard(Condition, Number);
  B.assume(Condition);
  return true;
}

void Lowering::attribute(std::size_t First, Assumption Assumed) {
  for (Guard &Each : llvm::drop_begin(Result.Guards, First))
    if (Each.At == Walk.Current && Each.Then == Guard::Deoptimise && Each.Why &&
        Each.Why.Id != ReasonId::Interrupted && Each.Why.Id != ReasonId::ItemUnlike &&
        Each.Why.Id != ReasonId::TooManyObjects && Each.Why.Id != ReasonId::ShapeUnlike &&
        (!Each.Assumed.first || Options.Blacklist.contains(Each.Assumed) ||
         Each.Assumed.second == Assumption::Rare))
      Each.Assumed = {Walk.Current, Assumed};
}

void Lowering::giveUp(const Reason &Why) const {
  if (!isAtRoot() && !Lazy.EagerCall)
    leaveToR(*this, Why);
  throw Unsupported{Why, Walk.Current, Walk.Statement, speculation(Assumption::None)};
}

void Lowering::poll() {
  int Number = addInterruptGuard(why::Interrupted);
  if (Storing.IsOverwriting)
    Result.Guards[Number].Then = Guard::Abandon;
  B.emit(Opcode::Poll, Type::Void)->GuardNumber = Number;
}

void Lowering::leave(int GuardNumber) {
  B.guard(B.boolean(false), GuardNumber);
  throw Diverged();
}

bool Lowering::reaches(llvm::function_ref<void()> Work) {
  try {
    try {
      Work();
      return true;
    } catch (const Unsupported &Problem) {
      int Number = addGuard(Guard::Deoptimise, Problem.Why);
      Guard &Way = Result.Guards[Number];
      std::tie(Way.At, Way.Statement, Way.Assumed) =
          std::tie(Problem.At, Problem.Statement, Problem.Assumed);
      Way.IsGap = true;
      leave(Number);
    }
  } catch (const Diverged &) {
    Lazy.Pending.clear();
    Storing.MustCheckpoint = false;
    return false;
  }
}

} // namespace rcc
