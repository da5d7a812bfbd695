// Evaluate.cpp: statements, assignment and branching. Loops, calls and subscripts have their own
// files.
#include "frontend/lower/Evaluate.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Boxes.h"
#include "frontend/lower/Callbacks.h"
#include "frontend/lower/Calls.h"
#include "frontend/lower/Closures.h"
#include "frontend/lower/Filling.h"
#include "frontend/lower/GrowingNames.h"
#include "frontend/lower/Join.h"
#include "frontend/lower/Labels.h"
#include "frontend/lower/Loops.h"
#include "frontend/lower/Replacements.h"
#include "frontend/lower/Scalars.h"
#include "frontend/lower/Stores.h"
#include "frontend/lower/Strings.h"
#include "frontend/lower/Variables.h"
#include "frontend/syntax/Builtin.h"
#include "frontend/syntax/NeedsR.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"

namespace rcc {
namespace {

Value invisibleNull(Lowering &L) {
  L.Now.Visible = L.B.boolean(false);
  return voidValue(L.B, RCC_NULL);
}

Value visible(Lowering &L, Value V) {
  L.Now.Visible = L.B.boolean(true);
  return V;
}

Value assign(Lowering &L, const Node &N) {
  if (N[0].Is != Form::Symbol)
    return lowerReplacement(L, N);
  if (lowerAppend(L, N))
    return voidValue(L.B, RCC_NULL);
  Value New = readyToBind(L, evaluate(L, N[1]), *N.Owner, N[0].Name);
  if (const std::optional<Variable> Captured = capturedTarget(L, N)) {
    writeTo(L, *Captured, New = completed(L, New));
    return New;
  }
  Key Target = targetOf(L, N);
  New = keepable(L, std::move(New), Target.Frame);
  assignVariable(L, Target, Target.Frame > 0 ? New : withAssignedLabels(L, New, N));
  return New;
}

Value conditional(Lowering &L, const Node &N) {
  Val Condition = requireFlag(L, numberIfBoxed(L, evaluate(L, N[0])));
  return branch(
      L, Condition, [&] { return evaluate(L, N[1]); },
      [&] { return N.size() == 3 ? evaluate(L, N[2]) : invisibleNull(L); },
      N.Before && !N.Before->IsTail ? N.Before->Next : nullptr);
}

Value shortCircuit(Lowering &L, const Node &N) {
  ir::Builder &B = L.B;
  bool IsAnd = N.Is == Form::And;
  Val Left = requireScalar(L, numberIfBoxed(L, evaluate(L, N[0])));
  Val Decides =
      B.both(B.invert(isMissing(B, Left)), IsAnd ? B.invert(isTrue(B, Left)) : isTrue(B, Left));
  return branch(
      L, Decides, [&] { return flag(B, !IsAnd); },
      [&] {
        Val Right = requireScalar(L, numberIfBoxed(L, evaluate(L, N[1])));
        Val Undecided = makeLogical(B, B.boolean(IsAnd), isMissing(B, Left));
        return scalar(B, (IsAnd ? logicalAnd : logicalOr)(B, Undecided, Right), RCC_LOGICAL);
      });
}

Value switchOnString(Lowering &L, const Node &N, const std::string &Text) {
  std::vector<std::size_t> Defaults;
  for (std::size_t Arm = 1; Arm < N.size(); ++Arm)
    if (N.Arguments[Arm].Name.empty())
      Defaults.push_back(Arm);
  if (Defaults.size() > 1 || N.size() == 1)
    L.giveUp(why::SwitchMalformed);
  std::size_t Arm = 1;
  while (Arm < N.size() && (Text.empty() || N.Arguments[Arm].Name != Text))
    ++Arm;
  if (Arm == N.size() && !Defaults.empty())
    Arm = Defaults[0];
  while (Arm < N.size() && N[Arm].Is == Form::Empty)
    ++Arm;
  return Arm < N.size() ? evaluate(L, N[Arm]) : invisibleNull(L);
}

/// Tries the names of the alternatives in turn. R takes NA for "NA".
Value switchOnElement(Lowering &L, const Node &N, Val Chosen, std::size_t Arm) {
  while (Arm < N.size() && N.Arguments[Arm].Name.empty())
    ++Arm;
  if (Arm == N.size())
    return switchOnString(L, N, "");
  const std::string &Name = N.Arguments[Arm].Name;
  if (!llvm::isASCII(Name))
    L.giveUp(why::SwitchNotAscii);
  Val Matches = L.B.both(L.B.boolean(Name == "NA"), isMissing(L.B, Chosen));
  Matches = L.B.either(Matches, isSameString(L, Chosen, referenceTo(L, {.Text = Name})));
  return branch(
      L, Matches, [&] { return switchOnString(L, N, Name); },
      [&] { return switchOnElement(L, N, Chosen, Arm + 1); });
}

Value switchOnNumber(Lowering &L, const Node &N, Val Chosen, std::size_t Arm) {
  if (Arm == N.size())
    return invisibleNull(L);
  return branch(
      L, L.B.equal(Chosen, static_cast<std::int64_t>(Arm)), [&] { return evaluate(L, N[Arm]); },
      [&] { return switchOnNumber(L, N, Chosen, Arm + 1); });
}

Value lowerSwitch(Lowering &L, const Node &N) {
  Value Selector = evaluate(L, N[0]);
  if (Selector.Is == Value::String)
    return switchOnString(L, N, Selector.Text);
  if (Selector.Is == Value::Array && Selector.widestType() == RCC_STRING)
    return switchOnElement(L, N, requireElement(L, Selector), 1);
  Val Chosen = truncate(L.B, requireScalar(L, Selector));
  L.guard(L.B.both(L.B.boolean(N.size() > 1), isWithin(L.B, Chosen, Range::integers())),
          why::SwitchOnNA);
  return switchOnNumber(L, N, Chosen, 1);
}

Value stopIfNot(Lowering &L, const Node &N) {
  for (const Argument &Claim : N.Arguments) {
    Value Tested = requireNumbers(L, numberIfBoxed(L, evaluate(L, *Claim.Value)));
    L.guard(L.B.equal(Tested.Tag, RCC_LOGICAL), why::FailsStopIfNot);
    Value AllTrue = callBuiltin(L, "all", {Tested});
    L.guard(requireFlag(L, AllTrue), why::FailsStopIfNot);
  }
  return invisibleNull(L);
}

Value evaluateForm(Lowering &L, const Node &N) {
  ir::Builder &B = L.B;
  switch (N.Is) {
  case Form::Constant:
    if (N.Type == RCC_UNBOUND)
      return visible(L, requireInput(L, {.Scope = Place::Constant, .Literal = N.Source}));
    return visible(L, N.Type == RCC_NULL ? voidValue(B, RCC_NULL)
                                         : scalar(B, numberOf(B, N.Number, N.Type), N.Type));
  case Form::String:
    return visible(L, {.Is = Value::String, .Text = N.Name, .Source = &N});
  case Form::Literal:
    return {.Is = Value::Closure, .Source = &N, .Code = N.Callee, .Frame = L.Active};
  case Form::Symbol:
    L.Now.Visible = B.boolean(true); // Forcing a promise may change that, as it does in R.
    return readVariable(L, N.Name);
  case Form::Call:
    return lowerCall(L, N);
  case Form::Callback:
    leaveToR(L, N.WhyCallback);
  case Form::Block: {
    Value Last = visible(L, voidValue(B, RCC_NULL));
    for (const Argument &Part : N.Arguments)
      Last = evaluate(L, *Part.Value);
    return Last;
  }
  case Form::Parentheses:
    return visible(L, evaluate(L, N[0]));
  case Form::If:
    return conditional(L, N);
  case Form::For:
  case Form::While:
  case Form::Repeat:
    lowerLoop(L, N);
    return invisibleNull(L);
  case Form::Break:
  case Form::Next:
    lowerJump(L, N);
  case Form::Return:
    returnValue(L, N.size() > 0 ? evaluate(L, N[0]) : visible(L, voidValue(B, RCC_NULL)));
  case Form::Assign:
  case Form::SuperAssign: {
    Value Assigned = assign(L, N);
    keepFilled(L, N);
    L.Now.Visible = B.boolean(false);
    return Assigned;
  }
  case Form::And:
  case Form::Or:
    return visible(L, shortCircuit(L, N));
  case Form::Switch:
    return lowerSwitch(L, N);
  case Form::StopIfNot:
    return stopIfNot(L, N);
  case Form::Empty:
  case Form::Foreign:
    break;
  }
  L.giveUp(why::EmptyArgument);
}

/// Offers an expression of the root function to R, and keeps its value for a later callback's exit.
Value evaluateOperand(Lowering &L, const Node &N) {
  if (!standsAlone(L, N) || (N.isControl() && N.Before))
    return evaluateForm(L, N);
  const std::size_t Earlier = L.Walk.Operands.size();
  auto Forget = llvm::scope_exit([&] { L.Walk.Operands.resize(Earlier); });
  const Value Result = callBackOr(L, N, [&] {
    Scoped Enclosing(L.Walk.Enclosing, isTransparent(N) ? nullptr : &N);
    return evaluateForm(L, N);
  });
  Forget.release();
  L.Walk.Operands.resize(Earlier);
  if (!N.Before && (N.needsCode() || N.Is == Form::Symbol))
    L.Walk.Operands.emplace_back(&N, Result);
  return Result;
}

Value evaluateStatement(Lowering &L, const Node &N) {
  const Point &Here = *N.Before;
  L.prune(Here);
  Scoped Expression(L.Walk.Expression, N.Owner->IsPrelude ? L.Walk.Expression : &expressionOf(N));
  Scoped Operands(L.Walk.Operands, L.isAtRoot() ? Evaluated() : L.Walk.Operands);
  const Scoped Origin(L.B.Origin, N.Owner->IsPrelude ? L.B.Origin : ir::Origin{&N, L.anchorOf(N)});
  Scoped Statement(L.Walk.Statement, L.isAtRoot() ? &Here : L.Walk.Statement);
  int LoopsBefore = L.Loop.Emitted;
  Value Result = evaluateOperand(L, N);
  if (Here.IsTail)
    returnValue(L, Result);
  L.prune(*Here.Next);
  // Work that took a loop is worth keeping, but not at the price of fusion.
  bool IsWorthKeeping =
      L.Loop.Emitted != LoopsBefore && !hasLazyVariable(L) && L.Now.Latest->At != Here.Next;
  if (L.isAtRoot() && (L.Storing.MustCheckpoint || IsWorthKeeping))
    L.checkpoint(*Here.Next);
  if (N.isLoop())
    settleNames(L, N);
  return Result;
}

} // namespace

void returnValue(Lowering &L, const Value &Given) {
  Value V = keepable(L, Given, L.Active - 1);
  if (L.isAtRoot()) {
    requireKnownLabels(L, V, why::ReturnsNamed);
    L.finish(V);
  }
  endFrame(L, V);
  std::erase_if(L.Now.Variables,
                [&](const auto &Binding) { return Binding.first.Frame >= L.Active; });
  L.Frames[L.Active].Return->jump(V);
}

Value evaluate(Lowering &L, const Node &N) {
  L.takeStep();
  bool NamesItself = !N.Owner->IsPrelude && (N.needsCode() || N.Is == Form::Symbol);
  Scoped Current(L.Walk.Current, NamesItself ? &N : L.Walk.Current);
  return N.Before && N.Before->At == &N ? evaluateStatement(L, N) : evaluateOperand(L, N);
}

std::vector<Value> evaluateAll(Lowering &L, llvm::ArrayRef<const Node *> Nodes) {
  std::vector<Value> Results;
  for (const Node *Next : Nodes) {
    if (Next->Does.writes())
      for (Value &Earlier : Results)
        Earlier = snapshotOf(L, Earlier);
    Results.push_back(Next->Is == Form::Empty ? Value{.Is = Value::Missing} : evaluate(L, *Next));
  }
  return Results;
}

void lowerRegion(Lowering &L) {
  L.reaches([&] {
    forceSteadyDefaults(L, L.Start);
    if (L.Start.Is == Point::Expression)
      returnValue(L, evaluate(L, *L.Start.At));
    for (const Point *Here = &L.Start;; Here = Here->Next) {
      if (Here == L.Options.Stop)
        L.proceed(*Here);
      if (Here->Is == Point::End)
        L.finish(invisibleNull(L));
      if (Here->Is == Point::Statement)
        evaluate(L, *Here->At);
      else if (Here == &L.Start)
        resumeLoop(L, *Here->At);
      else
        L.proceed(*Here);
    }
  });
}

} // namespace rcc
