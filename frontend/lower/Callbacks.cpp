// Callbacks.cpp: has R evaluate an expression of a loop, without leaving the fast version.
//
//   for (i in seq_along(x)) s <- s + h(x[i])
//
// The host is given `s` and `i` to put into the frame, and evaluates `h(x[i])` as it was written.
// The code goes on if the value is like the earlier ones, and if nothing that it relies on has
// changed.
//
// A callback cannot be taken back, so a checkpoint follows it in the middle of the statement. That
// holds the parts evaluated so far: the old `s`, and the value of `h()`. After an exit, R finishes
// the statement with those values in their place.
#include "frontend/lower/Callbacks.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Boxes.h"
#include "frontend/lower/Calls.h"
#include "frontend/lower/Generic.h"
#include "frontend/lower/Labels.h"
#include "frontend/lower/Scalars.h"
#include "frontend/lower/Slots.h"
#include "frontend/syntax/Builtin.h"
#include "frontend/syntax/NeedsR.h"
#include "rt_headers/rcc_callback.h"

namespace rcc {

using ir::Builder;
using ir::Type;

namespace {

const Node &currentExpression(const Lowering &L) { return expressionOf(*L.Walk.Statement->At); }

/// The point from which R would evaluate the current expression.
const Point &currentPoint(const Lowering &L) {
  const Node &Statement = *L.Walk.Statement->At;
  return Statement.Is == Form::While ? *Statement.Head : *L.Walk.Statement;
}

const Node *currentLoop(const Lowering &L) {
  const Point &Here = currentPoint(L);
  return Here.Is == Point::LoopHead ? Here.At : Here.Loop ? Here.Loop->At : nullptr;
}

bool contains(const Node &Root, const Node &Part) {
  bool Found = false;
  forEachNode(Root, [&](const Node &N) { Found |= &N == &Part; });
  return Found;
}

bool isLazy(const Value &V) { return V.has(Elements::Lazy) || llvm::any_of(V.Items, isLazy); }

/// Whether an exit could be given the operands that are waiting while `N` is evaluated. Where paths
/// meet after it, there is no checkpoint to fall back on while a lazy one is computed.
bool canKeepOperands(const Lowering &L, const Node &N) {
  bool IsSure = findSure(currentExpression(L), [&](const Node &Each) { return &Each == &N; });
  return llvm::none_of(L.Walk.Operands, [&](const auto &Done) {
    return Done.first->Does.writes() || (!IsSure && isLazy(Done.second));
  });
}

bool mayCallBack(const Lowering &L, const Node &N) {
  // A callback that the user has declared inside `N` is made by itself.
  return !L.Options.IsPortable && (needsR(N) || !N.Does.Declares) && L.Loop.Depth > 0 &&
         L.Loop.HasCheckpoints && currentLoop(L) && !currentExpression(L).Does.Jumps &&
         contains(currentExpression(L), N) && canKeepOperands(L, N);
}

bool endsCall(const Node &N) { return hasTrait(N.Name, trait::Stops); }

/// A rare callback is better off as an exit, which leaves the loop free to be a kernel. But one
/// that is common spoils that for the others.
bool isCommon(const Lowering &L, const Node &N) {
  auto WasCommon = [&](const Node &Each) {
    return L.Options.Blacklist.contains({&Each, Assumption::Rare});
  };
  const Node *Cause = alwaysNeedsR(N);
  if (N.IsDeclared || WasCommon(N) || !Cause || endsCall(*Cause))
    return N.IsDeclared || WasCommon(N);
  bool HasCommon = findInEachIteration(*currentLoop(L), needsR);
  forEachNode(*currentLoop(L), [&](const Node &Each) { HasCommon |= WasCommon(Each); });
  return HasCommon;
}

/// The operands as an exit needs them.
Evaluated completedOperands(Lowering &L) {
  Evaluated Done = L.Walk.Operands;
  for (auto &[Operand, Held] : Done) {
    if (unknownLabelsIn(Held))
      L.giveUp(why::HoldsNamed);
    Held = completed(L, Held);
  }
  return Done;
}

/// A view would be copied for every callback, but a buffer of its own can be lent to R.
void separateViews(Lowering &L) {
  for (auto &[Name, Held] : L.Now.Variables)
    if (Name.Is == Key::Variable && Held.has(Elements::Memory) &&
        (!Held.Data->isWholeStorage() || isBorrowedCopy(Held)))
      Held = copyOf(L, Held, Held.widestType());
}

Value readAnswer(Lowering &L, const ResultProfile &Expected) {
  Builder &B = L.B;
  using ir::SlotField;
  auto Field = [&](SlotField::Kind Is, Type Ty, Range Bounds = Range::lengths(), int Position = 0) {
    ir::Op *Read = B.emit(ir::Opcode::Answer, Ty);
    Read->Slot = {0, Is, Position};
    Read->Hint = {"answer"};
    return Val{Read, Bounds};
  };
  if (!Expected.IsUsable)
    return specialised(L, Field(SlotField::Data, Type::Reference), TypeSite::Result);
  const rcc_type Widest = Expected.Highest;
  if (Widest == RCC_STRING)
    return scalar(B, Field(SlotField::Data, Type::Reference), RCC_STRING);
  if (Widest == RCC_NULL)
    return voidValue(B, RCC_NULL);
  Val Tag = Expected.Lowest == Widest
                ? B.index(Widest)
                : Field(SlotField::Type, Type::Index, {Expected.Lowest, Widest});
  bool IsShort = Expected.Length != InputType::Unknown;
  Shape Size{IsShort ? B.index(Expected.Length) : Field(SlotField::Length, Type::Index)};
  if (Expected.IsMatrix) {
    Size.Rows = IsShort ? B.index(Expected.Rows) : Field(SlotField::Rows, Type::Index);
    Size.Columns =
        IsShort ? B.index(Expected.Length / Expected.Rows) : Field(SlotField::Columns, Type::Index);
  }
  if (Expected.MayHaveLabels)
    Size.Names = {Labels::Unknown};
  if (!IsShort) { // The next callback's value takes its place.
    Val Data = Field(SlotField::Data, pointerTo(Widest));
    return copyOf(L, inMemory(B, L.Memory.newStorage({.Data = Data}), Tag, Size), Widest);
  }
  std::vector<Val> Items(Expected.Length);
  for (auto [Position, Item] : llvm::enumerate(Items))
    Item = represent(B, Field(SlotField::Values, Type::Double, Range::lengths(), Position),
                     storedAs(Widest));
  return registers(B, std::move(Items), Tag, Size);
}

/// The arguments of a routine that can be worked out ahead of the others. A variable is left to the
/// host, which has it in the frame without a copy.
std::vector<std::optional<Value>> computeArguments(Lowering &L, const Node &Call) {
  std::vector<std::optional<Value>> Computed(Call.Direct ? Call.size() : 0);
  if (Call.Does.writes())
    return Computed;
  Scoped Enclosing(L.Walk.Enclosing, &Call);
  for (auto [Result, Part] : llvm::zip(Computed, Call.Arguments)) {
    const Node &Given = *Part.Value;
    if (!Given.needsCode() || !Given.Does.isMovable() || Given.Does.Declares)
      continue;
    const std::optional<Value> Known = evaluateEarly(L, Given, Call);
    if (Known && Known->Is == Value::Array && !unknownLabelsIn(*Known))
      Result = completed(L, *Known);
  }
  return Computed;
}

/// Leaves unless all is as it was. R has the variables already, and may have changed them since.
void requireAnswered(Lowering &L, Val Reply) {
  Checkpoint &Bare = *L.Now.Latest;
  std::erase_if(Bare.Variables,
                [](const auto &Binding) { return Binding.first.Is == Key::Variable; });
  L.guard(L.B.invert(L.B.equal(Reply, RCC_DISTURBED)), why::CallbackDisturbs);
  L.guard(L.B.equal(Reply, RCC_ANSWERED), {});
}

Value callBack(Lowering &L, const Node &N) {
  Builder &B = L.B;
  Callback Site{.Code = &N};
  if (!N.Before) {
    auto Seen = L.Options.Results.find(&N);
    Site.Expected = Seen != L.Options.Results.end() ? Seen->second
                    : N.Direct                      ? *N.Direct.Expected
                                                    : ResultProfile();
  }
  const std::vector<std::optional<Value>> Arguments = computeArguments(L, N);
  completeLazyValues(L);
  separateViews(L);
  const Evaluated Operands = completedOperands(L);
  L.commit();
  SlotWriter Slots(L);
  Site.Shown = Slots.write(L.Now.Variables);
  for (const std::optional<Value> &Each : Arguments)
    Site.Arguments.push_back(Each ? std::optional(Slots.write(*Each)) : std::nullopt);
  L.Result.OutputSlots = std::max(L.Result.OutputSlots, 1);
  L.Result.Callbacks.push_back(Site);
  Val Reply = B.effect(rt::CallBack, {L.task(), B.index(std::ssize(L.Result.Callbacks) - 1),
                                      B.name(rt::OutputSlots)});
  auto Checkpoint = [&] {
    rcc::Checkpoint &After = L.snapshot(currentPoint(L));
    After.Operands = Operands;
    After.Answered = &N;
  };
  Checkpoint();
  requireAnswered(L, {Reply.Def, {RCC_ANSWERED, RCC_DISTURBED}});
  Checkpoint();
  L.Storing.MustCheckpoint = true;
  return Site.Expected ? readAnswer(L, *Site.Expected) : voidValue(B, RCC_NULL);
}

} // namespace

bool standsAlone(const Lowering &L, const Node &N) {
  return !L.Walk.Enclosing && L.isAtRoot() && N.Owner == &L.Whole.root();
}

Value callBackOr(Lowering &L, const Node &N, llvm::function_ref<Value()> InPlace) {
  if (!N.needsCode() || isTransparent(N) || !mayCallBack(L, N) || !isCommon(L, N))
    return InPlace();
  const Node *Cause = alwaysNeedsR(N);
  const bool MayBeGeneric = Cause && Cause->Is == Form::Call &&
                            (Cause->Row->isPure() || Cause->Row->takesFunction()) &&
                            !L.Options.Blacklist.contains({&N, Assumption::Rare});
  const std::optional<Value> Result = MayBeGeneric ? tentatively(L, InPlace) : std::nullopt;
  return Result ? *Result : callBack(L, N);
}

Speculation betAgainstCallback(const Lowering &L) {
  return L.Walk.Enclosing && mayCallBack(L, *L.Walk.Enclosing)
             ? Speculation{L.Walk.Enclosing, Assumption::Rare}
             : Speculation();
}

void leaveToR(const Lowering &L, const Reason &Why) {
  throw Unsupported{Why, L.Walk.Current, L.Walk.Statement,
                    endsCall(*L.Walk.Current) ? Speculation() : betAgainstCallback(L)};
}

void forgetEarlierUses(Lowering &L) {
  if (!L.Result.Callbacks.empty())
    return;
  L.Result.Callees.clear();
  for (Input &Each : L.Result.Inputs)
    Each.IsWatched = false;
}

void checkpointAfter(Lowering &L, const Node &N, const Value &Result) {
  if (!standsAlone(L, N) || !currentLoop(L))
    throw std::logic_error("a checkpoint was taken inside an expression");
  Evaluated Operands = L.Walk.Operands;
  Operands.emplace_back(&N, Result);
  L.commit();
  L.snapshot(currentPoint(L)).Operands = std::move(Operands);
  L.Storing.MustCheckpoint = true;
}

} // namespace rcc
