// Lowering.cpp: guards, checkpoints and exits.
//
// A checkpoint is only a snapshot of the bindings: values never change, so no code runs to take
// one. Its exit block, which copies them to the output slots, is written when a guard needs it.
#include "frontend/lower/Lowering.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Boxes.h"
#include "frontend/lower/Callbacks.h"
#include "frontend/lower/Labels.h"
#include "frontend/lower/Phi.h"
#include "frontend/lower/Scalars.h"
#include "frontend/lower/Slots.h"

namespace rcc {

using ir::Opcode;
using ir::Type;

Lowering::Lowering(Program &Whole, const Point &Start, Observer &Values,
                   const RegionOptions &Options, Region &Result, ir::Unit &Code)
    : Whole(Whole), Start(Start), Values(Values), Options(Options), Result(Result), B(Code),
      Current(Start.At), Expression(Start.At), Statement(&Start), BufferBase(B.index(0)) {
  Frames.push_back({.Code = &Whole.root()});
  Now.Latest = &Checkpoints.emplace_back(Checkpoint{.At = &Start});
  Now.Visible = B.boolean(true);
}

Lowering::~Lowering() = default;

// ---- Guards

Speculation Lowering::speculation(Assumption Assumed) const {
  if (Assumed != Assumption::None)
    return {Current, Assumed};
  return EagerCall ? Speculation{EagerCall, Assumption::Eager} : Speculation{};
}

int Lowering::addGuard(Guard::Action Then, const Reason &Why, Assumption Assumed) {
  Result.Guards.push_back({.Then = Then,
                           .Exit = exitOf(*Now.Latest),
                           .Statement = Statement,
                           .Assumed = speculation(Assumed),
                           .At = Current,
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
  if (!Recursions.empty() || !Statement->At->Does.SuperAssigns ||
      (isAtRoot() && HasCheckpoints && !Now.HasActed))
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
    throw Unsupported{Why, Current, Statement, speculation(Assumed)};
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
  return !Options.Blacklist.contains({Current, Assumed});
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

void Lowering::giveUp(const Reason &Why) const {
  if (!isAtRoot() && !EagerCall)
    leaveToR(*this, Why);
  throw Unsupported{Why, Current, Statement, speculation(Assumption::None)};
}

void Lowering::poll() {
  int Number = addInterruptGuard(why::Interrupted);
  if (IsOverwriting)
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
      leave(Number);
    }
  } catch (const Diverged &) {
    Pending.clear();
    MustCheckpoint = false;
    return false;
  }
}

// ---- Checkpoints

void Lowering::prune(const Point &At) {
  std::erase_if(Now.Variables, [&](const auto &Binding) {
    const Key &Name = Binding.first;
    return Name.Frame == Active && Name.Is == Key::Variable && !At.Live.contains(Name.Name);
  });
}

void Lowering::commit() {
  B.effect(rt::CommitStores, {task()});
  B.effect(rt::CommitDraws, {task()});
}

Checkpoint &Lowering::snapshot(const Point &At) {
  Now.HasActed = MustCheckpoint = false;
  Now.Latest = &Checkpoints.emplace_back(
      Checkpoint{static_cast<int>(Checkpoints.size()), &At, Now.Variables, Positions});
  return *Now.Latest;
}

void Lowering::checkpoint(const Point &At) {
  prune(At);
  completeLazyValues(*this);
  commit();
  snapshot(At);
}

void Lowering::proceed(const Point &At) {
  checkpoint(At);
  leave(addGuard(Guard::Proceed, {}));
}

void Lowering::finish(const Value &Returned) {
  const NameSet &Live = Start.Is == Point::Expression ? Start.Live : Whole.root().End->Live;
  std::erase_if(Now.Variables, [&](const auto &Binding) {
    const Key &Name = Binding.first;
    return !Name.isOuter() &&
           (Name.Frame > 0 || Name.Is != Key::Variable || !Live.contains(Name.Name));
  });
  Value Complete = completed(*this, Returned);
  completeLazyValues(*this);
  commit();
  Result.Guards.push_back(
      {.Then = Guard::Proceed, .Exit = writeExit({.Variables = Now.Variables}, &Complete)});
  leave(static_cast<int>(Result.Guards.size()) - 1);
}

int Lowering::exitOf(Checkpoint &Saved) {
  if (!Saved.Exit)
    Saved.Exit = writeExit(Saved, nullptr);
  return *Saved.Exit;
}

int Lowering::writeExit(const Checkpoint &Saved, const Value *Returned, const Bindings &Progress) {
  ir::Builder::Inside Block(B, B.Code.Exits.emplace_back(&B.Code.Blocks.emplace_back()), true);
  SlotWriter Writer(*this);
  Exit Way{
      .Resume = Saved.At, .Variables = Writer.write(Saved.Variables), .Answered = Saved.Answered};
  for (const auto &[Operand, Held] : Saved.Operands)
    Way.Operands.emplace_back(Operand, Writer.write(Held));
  for (const Point *P = Saved.At; P; P = P->Loop) {
    auto Position = Saved.Positions.find(P->At->Id);
    if (P->Is != Point::LoopHead || Position == Saved.Positions.end())
      continue;
    int Loop = Position->first;
    Way.Variables.emplace_back(Place{.Scope = Place::LoopSequence, .Loop = Loop},
                               Writer.write(Saved.Variables.at({0, "", Key::Sequence, Loop})));
    Way.Variables.emplace_back(Place{.Scope = Place::LoopPosition, .Loop = Loop},
                               Writer.write(scalar(B, Position->second, RCC_INTEGER)));
  }
  if (Returned) {
    Way.Result = {Writer.write(*Returned), Writer.write(scalar(B, Now.Visible, RCC_LOGICAL))};
    llvm::append_range(ReturnedBuffers, llvm::make_second_range(Writer.Buffers));
  }
  if (!Progress.empty()) {
    B.effect(rt::NoteProgress, {task(), B.index(std::ssize(Result.Progress))});
    Result.Progress.push_back(Writer.write(Progress));
  }
  Result.Exits.push_back(std::move(Way));
  return static_cast<int>(Result.Exits.size()) - 1;
}

// ---- Buffers

int Lowering::newBuffer() {
  BufferClasses.grow(Result.Buffers + 1);
  return Result.Buffers++;
}

void Lowering::swapBuffers(int Buffer, Val Other, int OtherClass) {
  B.effect(rt::Swap, {task(), bufferNumber(Buffer), Other});
  BufferClasses.join(Buffer, OtherClass);
}

std::vector<const Storage *> Lowering::inOrder(const std::set<const Storage *> &Some) const {
  std::vector<const Storage *> Ordered;
  for (const Storage &Each : Storages)
    if (Some.contains(&Each))
      Ordered.push_back(&Each);
  return Ordered;
}

void Lowering::settleBuffers() {
  std::set<unsigned> Returned;
  for (int Buffer : ReturnedBuffers)
    Returned.insert(BufferClasses.findLeader(Buffer));
  for (auto [Buffer, Allocation] : Allocations)
    if (Returned.contains(BufferClasses.findLeader(Buffer)))
      llvm::replace(Allocation->Operands, B.name(rt::ForScratch).Def, B.name(rt::ForResult).Def);
  for (int Lent : LentInputs)
    Result.Inputs[Lent].MayBeOverwritten = false;
  markSteadyItems(*this);
}

const Node *Lowering::anchorOf(const Node &Code) const {
  const Function *Outermost = Code.Owner;
  while (Outermost->Parent)
    Outermost = Outermost->Parent;
  return Outermost == &Whole.root() || isAtRoot() ? &Code : Frames[1].CallSite;
}

int Lowering::siteOf(const Node &Code) {
  const Node *Anchor = anchorOf(Code);
  auto Known = llvm::find_if(Result.Sites, [&](const ReportedLoop &Other) {
    return Other.Code == &Code && Other.Anchor == Anchor;
  });
  if (Known == Result.Sites.end())
    Known = Result.Sites.insert(Known, {.Code = &Code, .Anchor = Anchor});
  return static_cast<int>(Known - Result.Sites.begin());
}

} // namespace rcc
