// Control.cpp: R's closures that look at their call or their context, where inlining tells enough.
// The resolver only gives a call one of these rows if it is written in a way that they take.
#include "frontend/builtins/Lower.h"
#include "frontend/lower/Arrays.h"
#include "frontend/lower/Callbacks.h"
#include "frontend/lower/Evaluate.h"
#include "frontend/lower/Generic.h"
#include "frontend/lower/Lists.h"
#include "frontend/lower/Methods.h"
#include "frontend/lower/Records.h"
#include "frontend/lower/Strings.h"
#include "frontend/lower/Targets.h"
#include "frontend/lower/Variables.h"
#include "frontend/syntax/Matching.h"

namespace rcc {
namespace {

Value stringOf(const Node &Literal) {
  return {.Is = Value::String, .Text = Literal.Name, .Source = &Literal};
}

/// The argument itself if it is one of the choices, or the first if it is all of them.
Value exactChoice(Lowering &L, const Value &Given, const Node &Choices) {
  ir::Builder &B = L.B;
  if (Given.Is == Value::String && llvm::any_of(Choices.Arguments, [&](const Argument &Each) {
        return Each.Value->Name == Given.Text;
      }))
    return Given;
  const Value Strings = requireKind(L, Given, RCC_STRING);
  const bool IsAll = Strings.Size.Length.is(std::ssize(Choices.Arguments));
  if (Given.Is == Value::String || Strings.Size.Names || Strings.Size.rank() > 0 ||
      !(IsAll || Strings.isScalar()))
    L.giveUp(why::ChoiceInexact);
  Val Matches = B.boolean(IsAll);
  for (auto [Position, Each] : llvm::enumerate(Choices.Arguments)) {
    const Val Item = elementAt(B, Strings, linear(B.index(IsAll ? std::int64_t(Position) : 0)));
    const Val IsIt = isSameString(L, Item, referenceTo(L, stringOf(*Each.Value)));
    Matches = IsAll ? B.both(Matches, IsIt) : B.either(Matches, IsIt);
  }
  L.guard(Matches, why::ChoiceInexact, Assumption::Native);
  return IsAll ? stringOf(Choices[0]) : Strings;
}

Value callWithItems(Lowering &L, const Node &Call, const Value &Callee, const Value &List) {
  auto Spread = [&] {
    const std::optional<Value> Record = asRecord(L, List);
    // R would evaluate an item that is code.
    auto MayBeCode = [&](const Value &Item) {
      return Item.isBoxedInput() &&
             L.Result.Inputs[Item.Input.value()].Expected.Is == InputType::Opaque;
    };
    if (!Record || llvm::any_of(Record->Items, MayBeCode))
      L.giveUp(why::ArgumentsUnknown);
    for (const Value &Item : Record->Items)
      if (Item.Is == Value::Boxed && !Item.isBoxedInput())
        L.guard(L.B.less(L.B.index(-1), L.B.call(rt::TypeOf, objectOf(L, Item), {-1, RCC_LIST})),
                why::ArgumentsUnknown);
    std::vector<Actual> Actuals;
    for (auto [Name, Item] : llvm::zip(Record->Names, Record->Items))
      Actuals.push_back({Name, nullptr, Item});
    return callFunction(L, Call, Callee, std::move(Actuals));
  };
  return Callee.Row ? nativeOrSpread(L, *Callee.Row, List, Spread) : Spread();
}

} // namespace

// With its choices written out, R's function no longer looks at its caller.
Value lowerMatchArg(Lowering &L, const Invocation &Call) {
  static constexpr Builtin WithChoices{"match.arg", "..."};
  const Node &Choices = *choicesOf(Call.Call);
  const Value Given = evaluate(L, Call.Call[0]), All = evaluate(L, Choices);
  return nativeOrGeneric(L, WithChoices, {{.Known = Given}, {.Known = All}},
                         [&] { return exactChoice(L, Given, Choices); });
}

Value lowerDoCall(Lowering &L, const Invocation &Call) {
  const Node &What = Call.Call[0];
  if (!What.Does.isMovable()) // R evaluates the list first.
    L.giveUp({why::ArgumentOrderMatters, Call.Row.Name});
  const Value List = completed(L, evaluate(L, Call.Call[1]));
  Value Callee = What.IsAppliedFunction ? findFunction(L, What) : evaluate(L, What);
  if (Callee.Is == Value::String)
    Callee = functionNamed(L, Callee.Text);
  auto WithItems = [&](const Value &Known) { return callWithItems(L, Call.Call, Known, List); };
  return Callee.Is == Value::Boxed ? withTarget(L, What, Callee, WithItems) : WithItems(Callee);
}

// Compiled code signals nothing: it leaves first, and R repeats the call with its handlers in
// place. But an argument must not be forced outside the call. And a handler may be waiting for an
// interrupt or a time limit, so a loop meets neither: it leaves if it goes on for long.
Value lowerCatching(Lowering &L, const Invocation &Call) {
  const Node &Guarded = Call.Call[0];
  const bool MayBeLong = Call.Call.Does.Loops || Call.Call.Does.Unbounded;
  if (MayBeLong && (L.Options.ForDevice || !L.Options.Prefix.empty()))
    leaveToR(L, {why::CatchesAroundLoop, Call.Row.Name});
  Scoped Force(L.Lazy.MayForce, false);
  const std::size_t First = L.Result.Guards.size();
  if (MayBeLong)
    L.B.effect(rt::Catch, {L.task(), L.B.boolean(true)});
  Value Result = completed(L, evaluate(L, Guarded));
  runPendingGuards(L);
  if (const Argument *Last = finallyOf(Call.Call)) {
    const Scoped Visible(L.Now.Visible, L.Now.Visible);
    Result = Last->Value->Does.writes() ? snapshotOf(L, Result) : Result;
    evaluate(L, *Last->Value);
    runPendingGuards(L);
  }
  if (MayBeLong)
    L.B.effect(rt::Catch, {L.task(), L.B.boolean(false)});
  const Speculation IsRare = betAgainstCallback(L);
  for (Guard &Each : llvm::drop_begin(L.Result.Guards, First))
    if (Each.Then == Guard::Deoptimise && !Each.Assumed.first)
      Each.Assumed = IsRare;
  return Result;
}

} // namespace rcc
