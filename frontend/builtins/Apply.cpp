// Apply.cpp: sapply(), Reduce() and their kind as loops around their inlined function.
//
// Where the results are not all alike, or names get in the way, the call is *replayed*: the loop
// keeps its results in a list, and R's own apply function puts them together.
#include "frontend/builtins/Collector.h"
#include "frontend/lower/Boxes.h"
#include "frontend/lower/Dimensions.h"
#include "frontend/lower/Evaluate.h"
#include "frontend/lower/Filters.h"
#include "frontend/lower/Generic.h"
#include "frontend/lower/Items.h"
#include "frontend/lower/Labels.h"
#include "frontend/lower/Lists.h"
#include "frontend/lower/Loops.h"
#include "frontend/lower/Records.h"
#include "frontend/lower/Subscripts.h"
#include "frontend/syntax/Matching.h"

namespace rcc {

using ir::Builder;

namespace {

/// Keeps a value as a variable while a loop runs. It then keeps its elements when the function
/// assigns to the original, and it is carried from one iteration to the next.
class Held {
public:
  Held(const Invocation &Call, std::string Name, const Value &Initial)
      : L(Call.L), Hidden{L.Active, std::move(Name), Key::Sequence, Call.Call.Id} {
    L.Now.Variables[Hidden] = Initial;
  }
  ~Held() { L.Now.Variables.erase(Hidden); }
  Held(const Held &) = delete;
  Held &operator=(const Held &) = delete;

  Value &operator*() const { return L.Now.Variables.at(Hidden); }

  Val length() const { return lengthOfSequence(L, **this); }
  Value element(Val Index) const { return itemOfSequence(L, Value(**this), Index); }

private:
  Lowering &L;
  Key Hidden;
};

Value elementsOf(Lowering &L, Value Given) {
  Given.Size.Names = {};
  return requireSequence(L, Given);
}

std::string functionFormal(const Invocation &Call) { return Call.has("f") ? "f" : "FUN"; }

/// `Vectors` are those that the function has been applied to, if they are not among the formals.
Value replayed(const Invocation &Call, const Value &Results, std::vector<Actual> Vectors = {}) {
  for (const auto &[Formal, Given] : Call.Supplied)
    if (!Builtin::isFunctionFormal(Formal) && Formal != "MoreArgs")
      Vectors.push_back({Formal, nullptr, Given});
  return replay(Call.L, Call.Row, std::move(Vectors), functionFormal(Call), Results,
                Call.WhyReplayed.value());
}

/// The function to apply, with the arguments that every call of it gets.
class Applied {
public:
  explicit Applied(const Invocation &Call, std::vector<Actual> Shared = {})
      : Call(Call), Shared(std::move(Shared)) {
    for (Actual &Given : this->Shared)
      Given.Known = Call.Call.Does.SuperAssigns ? snapshotOf(Call.L, Given.Known)
                                                : completed(Call.L, Given.Known);
  }

  Value operator()(std::vector<Actual> Actuals) const {
    llvm::append_range(Actuals, Shared);
    return callFunction(Call.L, Call.Call, Call[functionFormal(Call)], std::move(Actuals));
  }

private:
  const Invocation &Call;
  std::vector<Actual> Shared;
};

Value requireOne(Lowering &L, const Value &V) {
  return registers(L.B, {requireScalar(L, V)}, requireNumbers(L, V).Tag, {L.B.index(1)});
}

/// The names that the result of sapply() takes from `X`, other than a vector's own.
Labels namesFrom(Lowering &L, const Value &X, bool UsesStrings) {
  if (X.Is == Value::Boxed)
    return namesOfList(L, X);
  return UsesStrings ? labelsFromStrings(L, X) : Labels();
}

/// The dimensions, counted from 0, that apply() goes over.
std::vector<std::size_t> marginsOf(Lowering &L, const Value &Given, std::size_t Rank) {
  Value Numbers = requireNumbers(L, Given);
  std::vector<std::size_t> Margins;
  bool IsPlain =
      Numbers.has(Elements::Registers) && Numbers.Tag.Bounds.Low > RCC_LOGICAL && Rank > 1;
  for (Val Number : Numbers.Data->Items) {
    auto Margin = static_cast<std::size_t>(Number.constant().value_or(0) - 1);
    IsPlain &= Margin < Rank && !llvm::is_contained(Margins, Margin);
    Margins.push_back(Margin);
  }
  if (!IsPlain || Margins.empty())
    L.giveUp(why::MarginsVary);
  return Margins;
}

/// The variables of replicate()'s expression. R evaluates it in a frame of its own; the fast
/// version does so in the caller's, which is the same if nothing else there has those names.
NameSet ownVariables(Lowering &L, const Node &Expression) {
  NameSet Own;
  std::set<const Node *> Inside;
  bool IsPlain = true;
  forEachNode(Expression, [&](const Node &N) {
    Inside.insert(&N);
    if (N.Is == Form::Assign || N.Is == Form::For)
      Own.insert(N.assignedVariable().Name);
    bool IsUnknown =
        N.Is == Form::Call && !N.Row && !N.Callee && !N.isCallOf("[") && !N.isCallOf("[[");
    IsPlain &= !N.Name.starts_with("..") && N.Is != Form::SuperAssign &&
               !(N.Row && N.Row->has(trait::InEnvironment)) &&
               (!IsUnknown || N.CallsVariable || !innerFunctionsNamed(N, N.Name).empty());
  });
  const Function &Caller = *Expression.Owner;
  forEachNode(*Caller.Literal,
              [&](const Node &N) { IsPlain &= Inside.contains(&N) || !Own.contains(N.Name); });
  if (!IsPlain || llvm::any_of(Own, [&](const std::string &Name) {
        return Caller.Formals.contains(Name) || L.Whole.borrowedNames().contains(Name);
      }))
    L.giveUp(why::ReplicateAssigns);
  return Own;
}

} // namespace

Value lowerSapply(Lowering &L, const Invocation &Call) {
  Held X(Call, "X", elementsOf(L, Call["X"]));
  const Val Count = X.length();
  const Applied Function(Call, Call.Dots);
  auto Collect = [&] {
    return collect(L, Call, Count,
                   [&](Val Index) { return Function({{.Known = X.element(Index)}}); });
  };
  const bool GivesList = Call.Row.has(trait::GivesList);
  if (Call.WhyReplayed && (!GivesList || Call["X"].Size.Names || namesFrom(L, *X, false)))
    return replayed(Call, Collect());
  if (Call.has("simplify") && !keepsExtents(Call))
    Call.forbid({"simplify"});
  Val UsesNames = Call.has("USE.NAMES") ? requireFlag(L, Call["USE.NAMES"]) : L.B.boolean(true);
  Labels Names = namesFrom(L, *X, !GivesList && !UsesNames.is(0));
  Value Results = Collect();
  bool IsPlain =
      UsesNames.is(1) && Results.Size.rank() == 0 && Results.Size.Length.Def == Count.Def;
  if (Labels &Own = Results.Size.Names;
      Names && Own.Is == Labels::OfMatrix && UsesNames.is(1) && Names.Is == Labels::OfVector)
    Own.Across = Names.First;
  else if (Names)
    Own = IsPlain && !Own ? Names : Labels{Labels::Unknown};
  return Results;
}

Value lowerApply(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  if (!Call.WhyReplayed)
    Call.forbid({"simplify"});
  Value Bare = Call.atomic("X");
  const Labels Names = std::exchange(Bare.Size.Names, {});
  Held X(Call, "X", Bare);
  const std::vector<Val> Extents = (*X).Size.extents();
  const std::vector<std::size_t> Margins = marginsOf(L, Call["MARGIN"], Extents.size());
  if (Names && (Extents.size() != 2 || Margins.size() != 1 || !fitsMatrix(Names)))
    L.giveUp(why::AppliesToNamed);
  L.guard(B.less(B.index(0), (*X).Size.Length), why::AppliesToNothing);
  std::vector<Val> Kept;
  Val Count = B.index(1);
  for (std::size_t Margin : Margins)
    Count = B.narrow(B.multiply(Count, Kept.emplace_back(Extents[Margin])), Range::lengths());
  Applied Function(Call, Call.Dots);
  Value Results = collect(L, Call, Count, [&](Val Index) {
    std::vector<Value> Subscripts(Extents.size(), {.Is = Value::Missing});
    for (std::size_t Margin : Margins) {
      bool IsLast = Margin == Margins.back();
      Val Own = IsLast ? Index : wholeDivision(B, true, Index, Extents[Margin]);
      Subscripts[Margin] = scalar(B, B.add(Own, 1), RCC_INTEGER);
      Index = IsLast ? Index : wholeDivision(B, false, Index, Extents[Margin]);
    }
    Value Piece = subsetArray(L, Value(*X), Subscripts, true);
    if (std::size_t Left = Extents.size() - Margins.size(); Left > 1 && Piece.Size.rank() != Left)
      L.giveUp(why::ThinSlices);
    Piece.Size.Names = Names ? vectorLabels(firstLabel(B, Names, 1 - Margins[0])) : Labels();
    return Function({{.Known = Piece}});
  });
  if (Call.WhyReplayed)
    return replayed(Call, Results);
  const Labels Own = std::exchange(Results.Size.Names, {});
  const Val Along = firstLabel(B, Names, Margins[0]);
  if (Own && (Margins.size() > 1 || (Results.Size.isMatrix() && !fitsMatrix(Own))))
    L.giveUp(why::CollectsNamed);
  if (Margins.size() == 1) {
    Results.Size.Names =
        Results.Size.isMatrix() ? matrixLabels(firstLabel(B, Own, 0), Along) : vectorLabels(Along);
    return Results;
  }
  if (Results.Size.isMatrix())
    Kept.insert(Kept.begin(), Results.Size.Rows);
  return reshape(L, Results, arrayShape(L, Kept));
}

Value lowerMapply(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  if (!Call.WhyReplayed)
    Call.forbid({"MoreArgs", "SIMPLIFY", "USE.NAMES"});
  std::vector<Actual> Shared;
  if (Call.has("MoreArgs") && !Call["MoreArgs"].isVoid()) {
    const std::optional<Value> More = asRecord(L, Call["MoreArgs"]);
    if (!More ||
        llvm::any_of(More->Items, [](const Value &Each) { return Each.Is == Value::Boxed; }))
      L.giveUp(why::ArgumentsUnknown);
    for (auto [Name, Item] : llvm::zip(More->Names, More->Items))
      Shared.push_back({Name, nullptr, Item});
  }
  const Applied Function(Call, Shared);
  std::deque<Held> Vectors;
  auto IsSingle = [](const Held &Items) { return (*Items).isScalar(); };
  Val Count = B.index(Call.Dots.empty() ? 0 : 1);
  for (const Actual &Given : Call.Dots) {
    const Held &Items = Vectors.emplace_back(Call, "X" + std::to_string(Vectors.size()),
                                             elementsOf(L, Given.Known));
    if (Vectors.size() == 1 && !Call.WhyReplayed && namesFrom(L, *Items, true))
      L.giveUp(why::MapNamesResult);
    if (Vectors.size() == 1 || (Count.is(1) && llvm::all_of(llvm::drop_end(Vectors), IsSingle)))
      Count = Items.length();
    else if (!(*Items).isScalar())
      L.guard(B.equal(Items.length(), Count), why::MapRecycles);
  }
  L.guard(B.less(B.index(0), Count), why::AppliesToNothing);
  const Value Results = collect(L, Call, Count, [&](Val Index) {
    std::vector<Actual> Actuals;
    for (auto [Given, Items] : llvm::zip(Call.Dots, Vectors))
      Actuals.push_back(
          {Given.Name, nullptr, Items.element((*Items).isScalar() ? B.index(0) : Index)});
    return Function(std::move(Actuals));
  });
  return Call.WhyReplayed ? replayed(Call, Results, Call.Dots) : Results;
}

Value lowerFilter(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  const Value Given = Call["x"];
  if (Call.WhyReplayed) {
    const Held X(Call, "X", elementsOf(L, Given));
    return replayed(Call, collect(L, Call, X.length(), [&](Val Index) {
                      return Applied(Call)({{.Known = X.element(Index)}});
                    }));
  }
  Held X(Call, "X",
         requireSequence(L, Given.isList() ? asItems(L, requireSequence(L, Given)) : Given));
  Value Flags = collect(L, Call, (*X).Size.Length, [&](Val Index) {
    return requireOne(L, numberIfBoxed(L, Applied(Call)({{.Known = X.element(Index)}})));
  });
  Value Kept = compress(L, Value(*X), [&](Val, Val Index) {
    Val Flag = elementAt(B, Flags, linear(Index));
    return B.both(isTrue(B, Flag), B.invert(isMissing(B, Flag)));
  });
  Kept.Like = (*X).Like;
  return Kept;
}

Value lowerReduce(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  if (!Call.WhyReplayed)
    Call.forbid({"simplify"});
  Val FromRight = requireFlag(L, Call["right"]), Accumulates = requireFlag(L, Call["accumulate"]);
  if (!FromRight.constant() || !Accumulates.constant())
    L.giveUp(why::ReduceOptionsVary);
  auto InOrder = [&](const Value &V) { return FromRight.is(1) ? callBuiltin(L, "rev", V) : V; };
  Held X(Call, "X", InOrder(elementsOf(L, Call["x"])));
  Val Length = X.length(), Skipped = B.index(Call.has("init") ? 0 : 1);
  if (!Call.has("init") || (Accumulates.is(1) && !Call.WhyReplayed))
    L.guard(B.less(B.index(0), Length), why::AppliesToNothing, Assumption::Native);
  Val Count = B.narrow(B.subtract(Length, Skipped), Range::lengths());
  Held Total(Call, "total", Call.has("init") ? Call["init"] : X.element(B.index(0)));
  auto Step = [&](Val Index) {
    Actual Earlier{.Known = *Total}, Item{.Known = X.element(B.add(Index, Skipped))};
    Value Next =
        Applied(Call)(FromRight.is(1) ? std::vector{Item, Earlier} : std::vector{Earlier, Item});
    return *Total = Next;
  };
  if (Accumulates.is(0)) {
    lowerIterations(L, Call.Call, Count, Step);
    return *Total;
  }
  if (Call.WhyReplayed)
    return replayed(Call, collect(L, Call, Count, Step));
  Value First = requireOne(L, requireBare(L, *Total));
  Value Rest = collect(L, Call, Count,
                       [&](Val Index) { return requireOne(L, requireBare(L, Step(Index))); });
  return InOrder(callBuiltin(L, "c", {First, Rest}));
}

Value lowerReplicate(Lowering &L, const Invocation &Call) {
  const Node &N = Call.Call;
  std::vector<std::string> Names;
  Names.reserve(N.size());
  for (const Argument &Part : N.Arguments)
    Names.push_back(Part.Value->isDots() ? "..." : Part.Name);
  std::array<const Node *, 3> Parts{};
  for (auto [Part, Formal] : llvm::zip(
           N.Arguments,
           matchArguments({"n", "expr", "simplify"}, Names).value_or(std::vector<std::size_t>())))
    Parts.at(Formal) = Part.Value.get();
  const auto [Times, Expression, Simplify] = Parts;
  if (!isDirect(Call) || !Times || !Expression ||
      (Simplify && Simplify->Is != Form::Constant && Simplify->Is != Form::String))
    L.giveUp(why::ReplicateInR);
  const Value How = Simplify ? evaluate(L, *Simplify) : Value{.Is = Value::String, .Text = "array"};
  const bool GivesList = Simplify && Simplify->Type == RCC_LOGICAL && Simplify->Number == 0;
  if (!GivesList && !Call.WhyReplayed && How.Text != "array" && !requireFlag(L, How).is(1))
    L.giveUp(why::ReplicateInR);
  const Invocation As{
      L, *findBuiltin(GivesList ? "lapply" : "sapply"), N, {}, {}, Call.WhyReplayed};
  const NameSet Own = ownVariables(L, *Expression);
  Value Results = collect(L, As, requireCount(L, evaluate(L, *Times)), [&](Val) {
    Value Result = evaluate(L, *Expression);
    if (Result.Size.rank() > 0 && !GivesList && !Call.WhyReplayed)
      L.giveUp(why::ReplicatesArray);
    for (const std::string &Name : Own)
      L.Now.Variables.erase({L.Active, Name});
    return Result;
  });
  if (GivesList || !Call.WhyReplayed)
    return Results;
  return replay(L, As.Row, {{"X", nullptr, Results}, {"simplify", nullptr, How}}, "FUN", Results,
                *Call.WhyReplayed);
}

} // namespace rcc
