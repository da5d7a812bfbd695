// Calls.cpp: argument matching, lazy evaluation and inlining.
//
// An argument that has no effect and reads nothing that the callee can change is evaluated at the
// call. If R would never have evaluated it, the worst that can happen is a failed guard, and
// R is lazy. Any other argument is a promise, lowered where it is first read.
#include "frontend/lower/Calls.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Callbacks.h"
#include "frontend/lower/Closures.h"
#include "frontend/lower/Evaluate.h"
#include "frontend/lower/Generic.h"
#include "frontend/lower/Join.h"
#include "frontend/lower/Joining.h"
#include "frontend/lower/Labels.h"
#include "frontend/lower/Lists.h"
#include "frontend/lower/Methods.h"
#include "frontend/lower/Overloads.h"
#include "frontend/lower/Recursion.h"
#include "frontend/lower/Targets.h"
#include "frontend/lower/Variables.h"
#include "frontend/syntax/Builtin.h"
#include "frontend/syntax/Flow.h"
#include "frontend/syntax/Matching.h"
#include "frontend/syntax/NeedsR.h"
#include "frontend/syntax/Strictness.h"

#include "llvm/ADT/ScopeExit.h"

#include <numeric>

namespace rcc {
namespace {

std::vector<std::string> namesOf(llvm::ArrayRef<Actual> Actuals) {
  std::vector<std::string> Names;
  for (const Actual &Each : Actuals)
    Names.push_back(Each.Name);
  return Names;
}

[[noreturn]] void giveUpMatching(Lowering &L, const Function &Callee) {
  L.giveUp({why::ArgumentsNotTaken, Callee.Name});
}

std::vector<std::size_t> match(Lowering &L, const Function &Callee,
                               llvm::ArrayRef<Actual> Actuals) {
  std::optional<std::vector<std::size_t>> Matched = matchArguments(Callee, namesOf(Actuals));
  if (!Matched)
    giveUpMatching(L, Callee);
  for (auto [Given, Position] : llvm::zip(Actuals, *Matched))
    if (const std::string &Formal = Callee.formal(Position).Name;
        !Given.Name.empty() && Formal != "..." && Formal != Given.Name)
      requireUsualOption(L, "warnPartialMatchArgs", "FALSE");
  return *Matched;
}

/// A row lists only some of R's formals, and those change between versions. So R's own have the
/// last word on what a name means. Its `...` may lead to a method that has the row's formal.
void requireMatchInR(Lowering &L, const Builtin &Row, llvm::ArrayRef<Actual> Actuals,
                     llvm::ArrayRef<std::size_t> Matched) {
  if (Row.has(trait::Internal) ||
      llvm::all_of(Actuals, [](const Actual &Each) { return Each.Name.empty(); }))
    return;
  const std::vector<std::string> &Formals = L.Whole.host().formalsInR(Row);
  if (Formals.empty())
    return;
  const Function &Definition = L.Whole.definitionOf(Row);
  const std::optional<std::vector<std::size_t>> InR = matchArguments(Formals, namesOf(Actuals));
  if (!InR)
    giveUpMatching(L, Definition);
  for (auto [Given, Ours, Theirs] : llvm::zip(Actuals, Matched, *InR))
    if (!Given.Name.empty() && Formals[Theirs] != "..." &&
        Formals[Theirs] != Definition.formal(Ours).Name)
      giveUpMatching(L, Definition);
}

Value passArgument(Lowering &L, const Node &Call, const Actual &Given, const Function &Callee,
                   const std::string &Formal) {
  std::optional<Value> Result = Given.Known;
  if (Given.Expression) {
    Effects Does = Given.Expression->Does;
    Does.Unbounded &= !surelyReads(Callee.body(), Formal);
    Does.ReadsShared &= Callee.Does.SuperAssigns || Call.Does.SuperAssigns;
    Result = Does.isMovable() ? evaluateEarly(L, *Given.Expression, Call) : std::nullopt;
  }
  return Result ? readyToBind(L, *Result, Callee, Formal)
                : Value{.Is = Value::Promise, .Source = Given.Expression, .Frame = L.Active};
}

/// A promise is forced now if the callee is sure to force it before it does anything else that
/// could be noticed. A native call takes none, and a loop is simpler without.
void forceOnlyPromise(Lowering &L, const Function &Callee, Bindings &Arguments) {
  auto IsPromise = [](const auto &Binding) { return Binding.second.Is == Value::Promise; };
  auto OnlyReads = [&](const auto &Binding) {
    const Value &Held = Binding.second;
    if (!IsPromise(Binding))
      return true;
    Effects Does = Held.Source ? Held.Source->Does : Effects{.Draws = true};
    Does.ReadsShared = false;
    return Does.isMovable() && Held.Frame == L.Active;
  };
  // What only reads has the same value until the callee writes.
  if (llvm::all_of(Arguments, OnlyReads))
    for (auto &[Name, Held] : Arguments)
      if (Held.Is == Value::Promise && readsBeforeWriting(Callee.body(), Name.Name))
        Held = evaluateEarly(L, *Held.Source, *Held.Source).value_or(Held);
  const auto Found = llvm::find_if(Arguments, IsPromise);
  if (llvm::count_if(Arguments, IsPromise) != 1 || L.Lazy.EagerCall || !Found->second.Source ||
      Found->second.Frame != L.Active || Found->second.Source->Does.writes() ||
      Found->second.Source->Does.Jumps)
    return;
  const bool IsQuiet = !Callee.Does.Draws && !Callee.Does.SuperAssigns && !Callee.Does.Declares;
  if (!readsFirst(Callee.body(), Found->first.Name) &&
      !(IsQuiet && surelyReads(Callee.body(), Found->first.Name)))
    return;
  Found->second = completed(L, evaluate(L, *Found->second.Source));
}

/// Makes the callee's frame the innermost, with a promise for each default that is needed.
void pushFrame(Lowering &L, const Node &Call, const Value &Callee, Join *Return) {
  // R's own code is under its own licence, so it goes into no file.
  if (!L.Options.Prefix.empty() && !Callee.Code->Package.empty())
    leaveToR(L, whyOnlyRCanCall(Callee.Code->Name));
  const int Index = static_cast<int>(L.Frames.size());
  NameSet Omitted;
  for (const auto &[Name, Default] : llvm::drop_end(Callee.Code->Literal->Arguments))
    if (L.Now.Variables
            .try_emplace({Index, Name},
                         Value{.Is = Default->Is == Form::Empty ? Value::Missing : Value::Promise,
                               .Source = Default.get(),
                               .Frame = Index})
            .second)
      Omitted.insert(Name);
  L.Frames.push_back({.Code = Callee.Code,
                      .Parent = Callee.Frame,
                      .CallSite = &Call,
                      .Return = Return,
                      .Omitted = std::move(Omitted),
                      .Applied = Callee.Applied});
  for (const auto &[Name, Held] : L.Now.Variables)
    if (Name.Frame == Index && Held.Is == Value::Promise && !Held.Input)
      L.Frames.back().Promises.emplace(Name, Held);
}

/// So that the calls of a recursion have the same parameters, though some leave out an argument.
void bindSteadyDefaults(Lowering &L, const Node &Call, const Value &Callee) {
  pushFrame(L, Call, Callee, nullptr);
  auto Pop = llvm::scope_exit([&] { L.Frames.pop_back(); });
  Scoped Active(L.Active, static_cast<int>(L.Frames.size()) - 1);
  forceSteadyDefaults(L, Callee.Code->Points.front());
  for (const std::string &Name : L.Frames.back().Omitted)
    if (const Value::Kind Is = L.Now.Variables.at({L.Active, Name}).Is;
        Is == Value::Promise || Is == Value::Missing)
      L.Now.Variables.erase({L.Active, Name});
}

Value callClosure(Lowering &L, const Node &Call, Value Callee, llvm::ArrayRef<Actual> Actuals) {
  const Function &Code = *Callee.Code;
  if (Code.Points.empty())
    leaveToR(L, {why::CalleeLeftToR, Code.Name});
  const std::vector<std::size_t> Matched = match(L, Code, Actuals);
  if (const auto Object = llvm::find(Matched, 0);
      onlyDispatches(Code) && !Code.IsRecursive && Object != Matched.end())
    return callMethodOf(L, Call, Code, Actuals, Object - Matched.begin());
  const int Frame = static_cast<int>(L.Frames.size());
  // An argument that assigns could change what another, evaluated early, has read.
  bool AllLazy = llvm::any_of(
      Actuals, [](const Actual &Each) { return Each.Expression && Each.Expression->Does.Assigns; });
  Application Applied = Callee.Applied ? *Callee.Applied : Application();
  Applied.Caller = L.Active;
  Bindings Arguments;
  if (Code.Formals.contains("..."))
    Arguments[{Frame, "..."}] = {.Is = Value::Dots};
  if (Code.Captured)
    Arguments[{.Frame = Frame, .Is = Key::Enclosure}] = Callee.Items.at(0);
  if (Applied.Via && Applied.IsInlined)
    Arguments[{Frame, ".Generic"}] = {.Is = Value::String, .Text = Applied.Via->Generic};
  for (auto [Given, Position] : llvm::zip(Actuals, Matched)) {
    const std::string &Formal = Code.formal(Position).Name;
    Applied.Arguments.emplace_back(Given.Name, Formal);
    if (Given.MayBeMissing)
      Applied.Doubtful.insert(Formal);
    if (Given.Expression && Given.Expression->Is != Form::Constant &&
        Given.Expression->Is != Form::String)
      Applied.Early.insert(Formal);
    const bool IsEmpty =
        Given.Expression ? Given.Expression->Is == Form::Empty : Given.Known.Is == Value::Missing;
    if (IsEmpty && Formal != "...")
      continue;
    Value Passed = AllLazy && Given.Expression
                       ? Value{.Is = Value::Promise, .Source = Given.Expression, .Frame = L.Active}
                       : passArgument(L, Call, Given, Code, Formal);
    if (Formal != "...") {
      Arguments[{Frame, Formal}] = Passed;
      continue;
    }
    if (Passed.Is == Value::Promise && Passed.Source) { // Its value is kept apart.
      const Key Own{Frame, Formal, Key::Variable, static_cast<int>(Applied.Arguments.size())};
      Arguments[Own] = std::exchange(Passed, forwarding(Own));
    }
    Arguments[{Frame, Formal}].Items.push_back(completed(L, Passed));
    Arguments[{Frame, Formal}].Names.push_back(Given.Name);
  }
  Callee.Applied = std::make_shared<Application>(Applied);
  if ((Code.IsRecursive || Code.Does.Loops) && !AllLazy && !Code.IsPrelude)
    forceOnlyPromise(L, Code, Arguments);
  // The outermost call of a recursion is inlined if it has a promise, its own or a default.
  auto IsPromised = [&](const Argument &Formal) {
    const auto Given = Arguments.find({Frame, Formal.Name});
    return Given != Arguments.end() ? Given->second.Is == Value::Promise
                                    : needsR(*Formal.Value) || !Formal.Value->Does.isMovable();
  };
  const bool IsPeeled =
      Code.IsRecursive && llvm::any_of(llvm::drop_end(Code.Literal->Arguments), IsPromised) &&
      llvm::none_of(L.Frames, [&](const rcc::Frame &Each) { return Each.Code == &Code; });
  L.Now.Variables.merge(Arguments);
  // Calls through variables can make a function look recursive that is only used twice.
  bool Recurs = Code.IsRecursive &&
                (Code.CallsItself || llvm::count_if(L.Frames, [&](const rcc::Frame &Each) {
                                       return Each.Code == &Code;
                                     }) > 1);
  if (!Recurs || IsPeeled || Applied.IsInlined)
    return inlineBody(L, Call, Callee);
  // A method is given the arguments of the call, which have to be alike for all of a recursion's.
  auto IsNamed = [](const auto &Each) { return !Each.first.empty() && Each.second != "..."; };
  if (Code.Dispatches && llvm::any_of(Applied.Arguments, IsNamed))
    L.giveUp(why::RecursionArguments);
  if (!Code.Dispatches)
    bindSteadyDefaults(L, Call, Callee);
  return callRecursive(L, Call, Callee);
}

/// R's closures force their arguments in an order of their own, so that order must not matter.
void checkOrder(Lowering &L, const Builtin &Row, llvm::ArrayRef<Actual> Actuals,
                llvm::ArrayRef<std::size_t> Matched, bool IsLazy) {
  // The row of one such as data.frame() lists its options, and what goes to `...` is forced in
  // turn.
  std::vector<std::size_t> ByFormals;
  if (!Row.hasFastVersion() && Row.Formals.starts_with("..., "))
    Matched = ByFormals = match(L, L.Whole.definitionOf(Row), Actuals);
  int Acting = 0, Variable = 0;
  bool Writes = false;
  for (auto [Given, Position] : llvm::zip(Actuals, Matched)) {
    const Node *N = Given.Expression;
    if (!N || N->Is == Form::Constant || N->IsAppliedFunction)
      continue;
    ++Variable;
    Writes |= N->Does.writes();
    Acting += N->Does.Draws && (Position != 0 || Acting == 0 || !Row.Formals.starts_with("..."));
    if (IsLazy && Position != 0 && (N->Does.Draws || N->Does.writes() || N->Does.ReadsShared))
      Acting = 2;
  }
  if (Acting > 1 || (Writes && Variable > 1))
    L.giveUp({why::ArgumentOrderMatters, Row.Name});
}

void evaluateActuals(Lowering &L, const Builtin &Row, llvm::MutableArrayRef<Actual> Actuals,
                     llvm::ArrayRef<std::size_t> Matched, bool IsLazy) {
  if (!Row.has(trait::Primitive))
    checkOrder(L, Row, Actuals, Matched, IsLazy);
  const bool HasOneVariable =
      !IsLazy && llvm::count_if(Actuals, [](const Actual &Each) {
                   return !Each.Expression || (Each.Expression->Is != Form::Constant &&
                                               Each.Expression->Is != Form::String);
                 }) == 1;
  for (auto [Index, Given] : llvm::enumerate(Actuals)) {
    const Node *N = std::exchange(Given.Expression, nullptr);
    Scoped Glanced(L.Lazy.Glanced, Index == 0 ? L.Lazy.Glanced : nullptr);
    Scoped Force(L.Lazy.MayForce,
                 L.Lazy.MayForce && (Row.has(trait::Primitive) || Matched[Index] == 0 ||
                                     (HasOneVariable && Row.has(trait::Strings))));
    Scoped Sure(L.Lazy.IsSure, L.Lazy.IsSure && (!IsLazy || Matched[Index] == 0));
    if (!N && Given.Known.Is == Value::Promise) {
      if (!Given.Known.Input && (IsLazy || Row.applies()))
        L.giveUp(why::LazyInDots);
      for (Actual &Earlier : Actuals.take_front(Given.Known.Input ? 0 : Index))
        Earlier.Known = snapshotOf(L, Earlier.Known);
      Given.Known = forced(L, Given.Known);
    }
    if (!N)
      continue;
    if (N->Does.writes())
      for (Actual &Earlier : Actuals.take_front(Index))
        Earlier.Known = snapshotOf(L, Earlier.Known);
    if (N->Is == Form::Empty)
      Given.Known = {.Is = Value::Missing};
    else
      Given.Known =
          N->IsAppliedFunction && N->Is != Form::Literal ? findFunction(L, *N) : evaluate(L, *N);
  }
}

/// Whether a builtin's result may have the very elements of some other value.
bool mayBeAlias(const Value &Result, llvm::ArrayRef<Actual> Actuals) {
  if (Result.Is != Value::Array)
    return false;
  const Storage *Memory = Result.has(Elements::Memory) ? Result.Data->Store : nullptr;
  auto IsSource = [&](const Actual &Given) {
    const bool IsEvaluated = Given.Known.Is != Value::Array || Given.Known.Data;
    return IsEvaluated && (Given.Known.Data == Result.Data || readsStorage(Given.Known, Memory));
  };
  return (Memory && !Memory->isSurelyOwn()) || llvm::any_of(Actuals, IsSource);
}

/// The formal that each argument goes to. Gives up on a call that the row's fast version lacks.
std::vector<std::size_t> matchRow(Lowering &L, const Builtin &Row, llvm::ArrayRef<Actual> Actuals) {
  if (!Row.hasFastVersion())
    leaveToR(L, whyOnlyRCanCall(Row.Name));
  const Function &Definition = L.Whole.definitionOf(Row);
  std::vector<std::size_t> Matched = match(L, Definition, Actuals);
  requireMatchInR(L, Row, Actuals, Matched);
  if (Row.has(trait::Multiplies))
    requireUsualOption(L, "matprod", "default");
  // Operators ignore names, and some other primitives do.
  if (Row.has(trait::Primitive) && Definition.arity() > 0)
    for (auto [Given, Position] : llvm::zip(Actuals, Matched))
      if (!Given.Name.empty() && Definition.formal(Position).Name != "..." &&
          (Position == 0 || Given.Name.size() < 3))
        L.giveUp({why::NamesArgument, Row.Name});
  return Matched;
}

Invocation invocationOf(Lowering &L, const Node &Call, const Builtin &Row,
                        llvm::ArrayRef<Actual> Actuals, llvm::ArrayRef<std::size_t> Matched) {
  const Function &Definition = L.Whole.definitionOf(Row);
  Invocation Arguments{L, Row, Call, {}, {}};
  for (auto [Given, Position] : llvm::zip(Actuals, Matched))
    if (const std::string &Formal = Definition.formal(Position).Name; Formal == "...")
      Arguments.Dots.push_back(Given);
    else
      Arguments.Supplied[Formal] = Given.Known;
  return Arguments;
}

Value callNatively(Lowering &L, const Node &Call, const Builtin &Row, llvm::ArrayRef<Actual> Given,
                   llvm::ArrayRef<std::size_t> Matched) {
  std::vector<Actual> Actuals = Given.vec();
  const Function &Definition = L.Whole.definitionOf(Row);
  if (std::optional<Value> Answer = callOnBoxed(L, Row, Actuals)) {
    L.Now.Visible = L.B.boolean(true);
    return *Answer;
  }
  const Unlabelled Stripped(L, Row, Actuals);
  Value Result;
  if (LowerFunction *Lower = overloadOf(L, Row, Actuals))
    Result = Lower(L, invocationOf(L, Call, Row, Actuals, Matched));
  else
    Result = callClosure(L, Call, {.Is = Value::Closure, .Code = &Definition}, Actuals);
  Stripped.relabel(Result);
  constexpr TraitSet Evaluating =
      trait::Catches | trait::Spreads | trait::PassesFormals | trait::MakesFrame;
  Result.IsCopy |= !Row.has(trait::Passes | Evaluating) && mayBeAlias(Result, Actuals);
  if (!Row.has(Evaluating))
    L.Now.Visible = L.B.boolean(!Row.has(trait::Invisible));
  return Result;
}

Value callApplying(Lowering &L, const Node &Call, const Builtin &Row, std::vector<Actual> Actuals,
                   llvm::ArrayRef<std::size_t> Matched) {
  auto Natively = [&] { return callNatively(L, Call, Row, Actuals, Matched); };
  if (!mayOperate(L, Row))
    return Natively();
  return nativeOr(L, Natively, [&](const Reason &Why) {
    for (Actual &Given : Actuals)
      if (!Given.Expression) // R is given it only once the loop is over.
        Given.Known =
            Call.Does.SuperAssigns ? snapshotOf(L, Given.Known) : completed(L, Given.Known);
    Invocation Arguments = invocationOf(L, Call, Row, Actuals, Matched);
    Arguments.WhyReplayed = Why;
    const Value Result = Row.Lower(L, Arguments);
    L.Now.Visible = L.B.boolean(true);
    return Result;
  });
}

/// A call of a row by way of R's own closure for it.
std::optional<Value> callDerived(Lowering &L, const Node &Call, const Builtin &Row,
                                 llvm::ArrayRef<Actual> Actuals) {
  const Function &Code = L.Whole.definitionOf(Row);
  auto IsEmpty = [](const Actual &Each) { return Each.Known.Is == Value::Missing; };
  if (llvm::any_of(Actuals, IsEmpty) ||
      llvm::any_of(L.Frames, [&](const Frame &Each) { return Each.Code == &Code; }))
    return std::nullopt;
  return inlinedFromR(
      L, [&] { return callClosure(L, Call, {.Is = Value::Closure, .Code = &Code}, Actuals); });
}

/// Of a closure that has no row in the table, it is not known which arguments it evaluates.
void evaluateHarmless(Lowering &L, const Node &Call, const Builtin &Row,
                      llvm::MutableArrayRef<Actual> Actuals) {
  for (Actual &Given : Actuals) {
    const Node *N = Given.Expression;
    if (!N || N->Is == Form::Empty)
      continue;
    const std::optional<Value> Early =
        N->Does.isMovable() ? evaluateEarly(L, *N, Call) : std::nullopt;
    if (!Early)
      leaveToR(L, whyOnlyRCanCall(Row.Name));
    Given = {Given.Name, nullptr, *Early};
  }
}

Value callOnPlain(Lowering &L, const Node &Call, const Builtin &Row, std::vector<Actual> Actuals,
                  llvm::ArrayRef<std::size_t> Matched) {
  takeOffAttributes(L, Row, Actuals);
  specialiseOperands(L, Row, Actuals);
  if (Row.applies())
    return callApplying(L, Call, Row, std::move(Actuals), Matched);
  auto Natively = [&] {
    if (const std::optional<Value> Joined =
            Row.has(trait::JoinsNames) ? joinNamed(L, Actuals) : std::nullopt) {
      L.Now.Visible = L.B.boolean(true);
      return *Joined;
    }
    return callNatively(L, Call, Row, Actuals, Matched);
  };
  const bool IsSure = Row.has(trait::Primitive) && Row.Lower && arePlainNumbers(Actuals) &&
                      L.mayAssume(Assumption::Native);
  return IsSure ? Natively() : nativeOrGeneric(L, Row, Actuals, Natively);
}

Value callRow(Lowering &L, const Node &Call, const Builtin &Row, std::vector<Actual> Actuals) {
  if (std::optional<Value> Result =
          Row.has(trait::Derived) ? callDerived(L, Call, Row, Actuals) : std::nullopt)
    return *Result;
  if (Row.has(trait::Syntactic))
    return Row.applies() ? callApplying(L, Call, Row, Actuals, matchRow(L, Row, Actuals))
                         : callNatively(L, Call, Row, Actuals, matchRow(L, Row, Actuals));
  std::vector<std::size_t> Matched;
  std::optional<Unsupported> Problem;
  try {
    Matched = matchRow(L, Row, Actuals);
  } catch (const Unsupported &Thrown) {
    // A method may take other arguments than the row does.
    const bool MayHaveMethod =
        findInternalGeneric(Row.Name) || (Row.isPure() && !Row.has(trait::Deparses));
    if ((!mayOperate(L, Row) && !MayHaveMethod) || Row.applies())
      throw;
    Problem = Thrown;
    if (Row.has(trait::Derived) && !findBuiltin(Row.Name))
      evaluateHarmless(L, Call, Row, Actuals);
    // Nothing is known of the order in which R would evaluate them.
    Matched.resize(Actuals.size());
    std::iota(Matched.begin(), Matched.end(), 0);
  }
  const Storage *Borrowed = nullptr;
  {
    const bool Glances = Row.has(trait::Glances) && Call.Row == &Row && !Call.Does.writes();
    Scoped Glanced(L.Lazy.Glanced, Glances ? &Call : nullptr);
    evaluateActuals(L, Row, Actuals, Matched, Problem || Row.has(trait::Lazy));
    if (Glances && !Actuals.empty() && Actuals[0].Known.has(Elements::Memory) &&
        L.Lazy.Borrowed.contains(Actuals[0].Known.Data->Store))
      Borrowed = Actuals[0].Known.Data->Store;
  }
  const Value Result =
      callOnObjects(L, Call, Row, std::move(Actuals), [&](std::vector<Actual> Own) {
        return Problem
                   ? nativeOrGeneric(L, Row, Own, [&]() -> Value { throw Unsupported(*Problem); })
                   : callOnPlain(L, Call, Row, std::move(Own), Matched);
      });
  return Borrowed && readsStorage(Result, Borrowed) ? snapshotOf(L, Result) : Result;
}

/// The part of a call, or of an apply call, that says most about the function.
const Node &calleeIn(const Node &Call) {
  auto IsItem = [](const Argument &Part) { return Part.Value->isCallOf("$"); };
  auto Last = llvm::find_if(llvm::reverse(Call.Arguments), IsItem);
  return Call.ComputesCallee                         ? Call[0]
         : Call.Row && Last != Call.Arguments.rend() ? *Last->Value
                                                     : Call;
}

Value dispatch(Lowering &L, const Node &Call, const Value &Callee, std::vector<Actual> Actuals) {
  L.takeStep();
  if (Callee.Is == Value::Boxed)
    return withTarget(L, calleeIn(Call), Callee,
                      [&](const Value &Known) { return dispatch(L, Call, Known, Actuals); });
  if (Callee.Is != Value::Closure)
    L.giveUp(why::AppliesNonFunction);
  if (Callee.Row && Callee.Row != Call.Row && Callee.Row->has(trait::Syntactic))
    L.giveUp({why::CallsThroughVariable, Callee.Row->Name});
  return Callee.Row ? callRow(L, Call, *Callee.Row, std::move(Actuals))
                    : callClosure(L, Call, Callee, Actuals);
}

/// R's missing() looks through an argument that is a bare name to the caller's own.
bool mayBeMissing(const Lowering &L, const Node &Given) {
  const Frame &Here = L.Frames[L.Active];
  if (Given.Is != Form::Symbol || !Here.Code->Formals.contains(Given.Name))
    return false;
  if (Here.Applied)
    return Here.Code->IsRecursive || Here.Omitted.contains(Given.Name) ||
           Here.Applied->Doubtful.contains(Given.Name);
  // Without a default, it is present if it could be evaluated.
  return llvm::any_of(Here.Code->Literal->Arguments, [&](const Argument &Formal) {
    return Formal.Name == Given.Name && Formal.Value->Is != Form::Empty;
  });
}

} // namespace

std::optional<Value> evaluateEarly(Lowering &L, const Node &Expression, const Node &Call) {
  if (Expression.needsCode() && L.Options.Blacklist.contains({&Call, Assumption::Eager}))
    return std::nullopt;
  Scoped Eager(L.Lazy.EagerCall, &Call);
  Scoped Force(L.Lazy.MayForce, false);
  Scoped Sure(L.Lazy.IsSure, false);
  return tentatively(
      L, [&] { return evaluate(L, Expression); }, [&] { return L.Now.Visible.is(1); });
}

Value Invocation::operator[](std::string_view Formal) const {
  if (auto Given = Supplied.find(Formal); Given != Supplied.end())
    return Given->second;
  for (const Argument &Declared : L.Whole.definitionOf(Row).Literal->Arguments)
    if (Declared.Name == Formal && Declared.Value->Is != Form::Empty)
      return evaluate(L, *Declared.Value);
  L.giveUp({why::OmitsArgument, Formal});
}

Value Invocation::numbers(std::string_view Formal) const {
  return requireNumbers(L, (*this)[Formal]);
}

Value Invocation::atomic(std::string_view Formal) const {
  return requireAtomic(L, (*this)[Formal]);
}

std::vector<Value> Invocation::unnamedDots() const {
  std::vector<Value> Values;
  for (const Actual &Given : Dots) {
    if (!Given.Name.empty())
      L.giveUp({why::PassesNamedArgument, Row.Name, Given.Name});
    Values.push_back(Given.Known);
  }
  return Values;
}

void Invocation::forbid(std::initializer_list<std::string_view> Formals) const {
  for (std::string_view Formal : Formals)
    if (has(Formal))
      L.giveUp({why::PassesArgument, Row.Name, Formal});
}

Value lowerCall(Lowering &L, const Node &Call) {
  const Value Callee = Call.ComputesCallee ? evaluate(L, Call[0]) : findFunction(L, Call);
  std::vector<Actual> Actuals;
  Actuals.reserve(Call.size());
  for (const Argument &Given : llvm::drop_begin(Call.Arguments, Call.ComputesCallee ? 1 : 0)) {
    if (!Given.Value->isDots()) {
      Actuals.push_back({Given.Name, Given.Value.get(), {}, mayBeMissing(L, *Given.Value)});
      continue;
    }
    Value Dots = readVariable(L, "...");
    if (Dots.Is != Value::Dots)
      L.giveUp(why::PassesAbsentDots);
    for (auto [Name, Item] : llvm::zip(Dots.Names, Dots.Items))
      Actuals.push_back({Name, nullptr, Item, true});
  }
  return dispatch(L, Call, Callee, std::move(Actuals));
}

Value callFunction(Lowering &L, const Node &Call, const Value &Callee,
                   std::vector<Actual> Actuals) {
  return dispatch(L, Call, Callee, std::move(Actuals));
}

Value callBuiltin(Lowering &L, std::string_view Name, llvm::ArrayRef<Value> Arguments) {
  std::vector<Actual> Actuals;
  for (const Value &Given : Arguments)
    Actuals.push_back({.Known = Given});
  const Builtin &Row = *findBuiltin(Name);
  const std::vector<std::size_t> Matched = matchRow(L, Row, Actuals);
  evaluateActuals(L, Row, Actuals, Matched, Row.has(trait::Lazy));
  return callNatively(L, *L.Walk.Current, Row, Actuals, Matched);
}

Value inlineBody(Lowering &L, const Node &Call, const Value &Callee) {
  const Function &Code = *Callee.Code;
  const int Index = static_cast<int>(L.Frames.size());
  L.Lazy.HasCalledOutside |= !Code.IsPrelude && !Code.Parent;
  Join Return(L, nullptr);
  pushFrame(L, Call, Callee, &Return);
  auto Pop = llvm::scope_exit([&] { L.Frames.pop_back(); });
  Scoped Active(L.Active, Index);
  Scoped Glanced(L.Lazy.Glanced, nullptr);
  return Return.enclose([&] {
    beginFrame(L);
    forceSteadyDefaults(L, Code.Points.front());
    evaluate(L, Code.body());
  });
}

void forceSteadyDefaults(Lowering &L, const Point &At) {
  if (L.Active == 0 && L.Whole.runsUnknownCode()) // Later code may ask whether they are missing.
    return;
  const Function &Code = *L.Frames[L.Active].Code;
  auto IsAssigned = [&](const std::string &Name) { return Code.Assigned.contains(Name); };
  for (bool Progress = true; std::exchange(Progress, false);) // One default may use another.
    for (const Argument &Formal : llvm::drop_end(Code.Literal->Arguments)) {
      const Node &Default = *Formal.Value;
      Key Name{L.Active, Formal.Name};
      if (Default.Is == Form::Empty || !At.Live.contains(Formal.Name) ||
          !Default.Does.isMovable() || llvm::any_of(namesRead(Default), IsAssigned) ||
          peekVariable(L, Name).Source != &Default || peekVariable(L, Name).Is != Value::Promise)
        continue;
      if (std::optional<Value> Early = evaluateEarly(L, Default, Default)) {
        assignVariable(L, Name, *Early);
        Progress = true;
      }
    }
}

} // namespace rcc
