// Apply.cpp: sapply(), Reduce() and their kind as loops around their inlined function.
//
// The type and length of the function's results are only known once its body has been lowered, so
// the allocation of the whole result is put in front of the loop after the fact.
#include "frontend/builtins/Lower.h"
#include "frontend/lower/Boxes.h"
#include "frontend/lower/Dimensions.h"
#include "frontend/lower/Evaluate.h"
#include "frontend/lower/Items.h"
#include "frontend/lower/Labels.h"
#include "frontend/lower/Lists.h"
#include "frontend/lower/Loops.h"
#include "frontend/lower/Subscripts.h"

namespace rcc {

using ir::Builder;
using ir::Type;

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

bool givesList(const Invocation &Call) { return Call.Row.has(trait::GivesList); }
/// Inside unlist(), no list is made if all results have one length.
bool keepsList(const Invocation &Call) { return givesList(Call) && !consumerOf(Call, "unlist", 0); }

/// Whether the names of the first result become those of the rows.
bool labelsRows(const Invocation &Call) { return Call.Row.has(trait::NamesRows); }

/// Whether it has `simplify = "array"`.
bool keepsExtents(const Invocation &Call) {
  return Call.Row.Name == "sapply" && Call.has("simplify") &&
         Call["simplify"].Is == Value::String && Call["simplify"].Text == "array";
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
    Value Result =
        callFunction(Call.L, Call.Call, Call[Call.has("f") ? "f" : "FUN"], std::move(Actuals));
    return keepsList(Call) || labelsRows(Call) ? Result : requireBare(Call.L, Result);
  }

private:
  const Invocation &Call;
  std::vector<Actual> Shared;
};

class Collector {
public:
  Collector(Lowering &L, const Invocation &Call) : L(L), B(L.B), Call(Call) {
    if (Call.Row.Name == "vapply")
      Prototype = withKnownType(L, Call["FUN.VALUE"]);
    if (Prototype && Prototype->Size.rank() > 0)
      L.giveUp(why::ArrayPrototype);
  }

  /// What `Produce` gives for each index below `Count`, as a list or simplified as by sapply().
  Value run(Val Count, llvm::function_ref<Value(Val)> Produce) {
    if (keepsList(Call))
      requireRoom(L);
    else if (!Prototype)
      L.guard(B.less(B.index(0), Count), why::AppliesToNothing);
    lowerIterations(L, Call.Call, Count, [&](Val Index) {
      Results = nullptr;
      keep(asElementsOfResult(Produce(Index)), Index, Count);
    });
    if (!Results)
      L.giveUp(why::AppliedCannotFinish);
    Value Whole = inMemory(B, Results, Widest ? B.read(Widest, Tag.Bounds) : Tag, Size);
    if (givesList(Call) && !isOfItems(Whole))
      Whole = keepsList(Call) ? boxedColumns(Whole, Count) : asVector(L, Whole);
    Whole.Like = Like;
    if (Prototype && Prototype->Size.Names)
      Names = Prototype->Size.Names;
    // Without a result to look at, vapply() has only its prototype's names.
    else if (Prototype && Names)
      L.guard(B.less(B.index(0), Count), why::AppliesToNothing);
    if (Names && Prototype && Call.has("USE.NAMES"))
      Whole.Size.Names = {Labels::Unknown};
    else if (Names && (!Prototype || Size.isMatrix()))
      Whole.Size.Names = Size.isMatrix() && Names.Is == Labels::OfVector && Names.First.constant()
                             ? matrixLabels(Names.First, B.index(0))
                             : Labels{Labels::Unknown};
    return Whole;
  }

private:
  ir::Block *iteration() const {
    ir::Block *Iteration = B.current();
    while (!Iteration->Repeats)
      Iteration = Iteration->Parent;
    return Iteration;
  }

  /// Numbers that are all alike are made into objects afterwards, so that threads can compute them.
  bool fitsMatrix(const Value &Result) const {
    if (Result.Is != Value::Array || Result.Tag.Bounds.Low <= RCC_NULL || isOfItems(Result))
      return false;
    if (!keepsList(Call))
      return !iteration()->contains(*Result.Size.Length.Def) && !Result.Size.Length.is(0);
    return Result.Tag.constant() && Result.Size.Length.constant().value_or(0) > 0 &&
           Result.Size.rank() == 0 && !Result.Size.Names;
  }

  Value asElementsOfResult(const Value &Given) {
    Like = profileOf(Given);
    if (givesList(Call) && !fitsMatrix(Given))
      return scalar(B, boxed(L, Given), RCC_LIST);
    Value Result = requireAtomic(L, numberIfBoxed(L, Given));
    if (Result.Size.Names.MayBeTable)
      requireBare(L, Result);
    Names = std::exchange(Result.Size.Names, {});
    return Result.widestType() > RCC_DOUBLE ? withKnownType(L, Result) : Result;
  }

  Value boxedColumns(const Value &Whole, Val Count) {
    Scoped Checkpoints(L.Loop.HasCheckpoints, false);
    Val Each = Size.isMatrix() ? Size.Rows : B.index(1);
    return computed(L, RCC_LIST, {Count}, [&](Position Where) {
      return boxed(L, inMemory(B, Whole.Data->Store, Tag, {Each}, B.multiply(Where.Linear, Each)));
    });
  }

  void keep(const Value &Result, Val Index, Val Count) {
    Val Each = Prototype ? Prototype->Size.Length : Result.Size.Length;
    Tag = Prototype ? Prototype->Tag : Result.Tag;
    L.guard(B.both(Tag.Bounds.High > RCC_DOUBLE ? B.equal(Result.Tag, Tag)
                                                : B.lessEqual(Result.Tag, Tag),
                   B.equal(Result.Size.Length, Each)),
            why::PrototypeMismatch);
    ir::Block *Iteration = iteration();
    if (Iteration->contains(*Each.Def))
      L.giveUp(why::ResultLengthsDiffer);
    {
      Builder::Inside Before(B, Iteration->Parent);
      prepare(Each, Count);
      if (keepsExtents(Call) && Result.Size.rank() > 0 && !Each.is(1))
        stack(Result.Size.extents(), Count, *Iteration);
    }
    if (Widest)
      B.write(Widest, B.max(B.read(Widest, Tag.Bounds), Result.Tag));
    forEachIndex(L, Each, [&](Val Row) {
      storeElement(B, *Results, Each.is(1) ? Index : B.cell(Row, Index, Each),
                   elementAt(B, Result, linear(Row)));
    });
    markComputed(L, Result);
  }

  /// Gives the whole one more dimension than each result has.
  void stack(std::vector<Val> Extents, Val Count, const ir::Block &Iteration) {
    for (Val &Extent : Extents) {
      if (Iteration.contains(*Extent.Def))
        L.giveUp(why::ResultLengthsDiffer);
      Extent.Bounds = Extent.constant() ? Extent.Bounds : Range::lengths();
    }
    if (Extents.size() >= RCC_MOST_DIMENSIONS)
      Call.forbid({"simplify"});
    Extents.push_back(Count);
    Size = shapeOf(B, Size.Length, Extents);
  }

  void prepare(Val Each, Val Count) {
    Each.Bounds = Each.constant() ? Each.Bounds : Range{-ir::WholeMax, ir::WholeMax};
    if (!Each.is(1))
      L.guard(isWithin(B, Each, {2, ir::IntMax}), why::ResultsShort);
    Size = Each.is(1) ? Shape{Count} : matrixShape(L, B.narrow(Each, Range::lengths()), Count);
    Results = allocate(L, static_cast<rcc_type>(Tag.Bounds.High), Size.Length);
    Widest = Tag.constant() ? nullptr : B.variable(Type::Index, "widest_type");
    if (Widest)
      B.write(Widest, B.index(Tag.Bounds.Low));
  }

  Lowering &L;
  Builder &B;
  const Invocation &Call;
  std::optional<Value> Prototype;
  Storage *Results = nullptr;
  Shape Size;
  Val Tag;
  TypeProfile Like;
  Labels Names;             ///< Of each result.
  ir::Op *Widest = nullptr; ///< The widest type so far, if results differ in type.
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
  bool IsPlain = !Expression.Does.SuperAssigns;
  forEachNode(Expression, [&](const Node &N) {
    Inside.insert(&N);
    if (N.Is == Form::Assign || N.Is == Form::For)
      Own.insert(N.assignedVariable().Name);
    bool IsUnknown =
        N.Is == Form::Call && !N.Row && !N.Callee && !N.isCallOf("[") && !N.isCallOf("[[");
    IsPlain &= !N.Name.starts_with("..") && (!IsUnknown || !innerFunctionsNamed(N, N.Name).empty());
  });
  const Function &Caller = *Expression.Owner;
  forEachNode(*Caller.Literal,
              [&](const Node &N) { IsPlain &= Inside.contains(&N) || !Own.contains(N.Name); });
  if (!IsPlain ||
      llvm::any_of(Own, [&](const std::string &Name) { return Caller.Formals.contains(Name); }))
    L.giveUp(why::ReplicateAssigns);
  return Own;
}

} // namespace

Value lowerSapply(Lowering &L, const Invocation &Call) {
  if (Call.has("simplify") && !keepsExtents(Call))
    Call.forbid({"simplify"});
  Val UsesNames = Call.has("USE.NAMES") ? requireFlag(L, Call["USE.NAMES"]) : L.B.boolean(true);
  Held X(Call, "X", requireSequence(L, Call["X"]));
  Labels Names = namesFrom(L, *X, !givesList(Call) && !UsesNames.is(0));
  Applied Function(Call, Call.Dots);
  Val Count = X.length();
  Value Results = Collector(L, Call).run(
      Count, [&](Val Index) { return Function({{.Known = X.element(Index)}}); });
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
  Call.forbid({"simplify"});
  Held X(Call, "X", Call.atomic("X"));
  const std::vector<Val> Extents = (*X).Size.extents();
  const std::vector<std::size_t> Margins = marginsOf(L, Call["MARGIN"], Extents.size());
  L.guard(B.less(B.index(0), (*X).Size.Length), why::AppliesToNothing);
  std::vector<Val> Kept;
  Val Count = B.index(1);
  for (std::size_t Margin : Margins)
    Count = B.narrow(B.multiply(Count, Kept.emplace_back(Extents[Margin])), Range::lengths());
  Applied Function(Call, Call.Dots);
  Value Results = Collector(L, Call).run(Count, [&](Val Index) {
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
    return Function({{.Known = Piece}});
  });
  if (Margins.size() == 1)
    return Results;
  if (Results.Size.isMatrix())
    Kept.insert(Kept.begin(), Results.Size.Rows);
  return reshape(L, Results, arrayShape(L, Kept));
}

Value lowerMapply(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Call.forbid({"MoreArgs", "SIMPLIFY", "USE.NAMES"});
  std::deque<Held> Vectors;
  Val Count = B.index(Call.Dots.empty() ? 0 : 1);
  for (const Actual &Given : Call.Dots) {
    const Held &Items = Vectors.emplace_back(Call, "X" + std::to_string(Vectors.size()),
                                             requireSequence(L, Given.Known));
    if (Vectors.size() == 1 && namesFrom(L, *Items, true))
      L.giveUp(why::MapNamesResult);
    if (Count.is(1))
      Count = Items.length();
    else if (!(*Items).isScalar())
      L.guard(B.equal(Items.length(), Count), why::MapRecycles);
  }
  L.guard(B.less(B.index(0), Count), why::AppliesToNothing);
  return Collector(L, Call).run(Count, [&](Val Index) {
    std::vector<Actual> Actuals;
    for (auto [Given, Items] : llvm::zip(Call.Dots, Vectors))
      Actuals.push_back(
          {Given.Name, nullptr, Items.element((*Items).isScalar() ? B.index(0) : Index)});
    return Applied(Call)(std::move(Actuals));
  });
}

Value lowerFilter(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  const Value Given = Call["x"];
  Held X(Call, "X", requireSequence(L, Given.isList() ? asItems(L, Given) : Given));
  Value Flags = Collector(L, Call).run((*X).Size.Length, [&](Val Index) {
    return requireOne(L, numberIfBoxed(L, Applied(Call)({{.Known = X.element(Index)}})));
  });
  Value Kept = compress(L, Value(*X), {}, [&](Val, Val Index) {
    Val Flag = elementAt(B, Flags, linear(Index));
    return B.both(isTrue(B, Flag), B.invert(isMissing(B, Flag)));
  });
  Kept.Like = (*X).Like;
  return Kept;
}

Value lowerReduce(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Call.forbid({"simplify"});
  Val FromRight = requireFlag(L, Call["right"]), Accumulates = requireFlag(L, Call["accumulate"]);
  if (!FromRight.constant() || !Accumulates.constant())
    L.giveUp(why::ReduceOptionsVary);
  auto InOrder = [&](const Value &V) { return FromRight.is(1) ? callBuiltin(L, "rev", V) : V; };
  Held X(Call, "X", InOrder(requireSequence(L, Call["x"])));
  Val Length = X.length(), Skipped = B.index(Call.has("init") ? 0 : 1);
  L.guard(B.less(B.index(0), Length), why::AppliesToNothing);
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
  Value First = requireOne(L, Value(*Total));
  Value Rest = Collector(L, Call).run(Count, [&](Val Index) { return requireOne(L, Step(Index)); });
  return InOrder(callBuiltin(L, "c", {First, Rest}));
}

Value lowerReplicate(Lowering &L, const Invocation &Call) {
  const Node &N = Call.Call;
  if (!isDirect(Call) || N.size() != 2 || !N.Arguments[0].Name.empty() ||
      !N.Arguments[1].Name.empty())
    L.giveUp(why::ReplicateInR);
  NameSet Own = ownVariables(L, N[1]);
  return Collector(L, Call).run(requireCount(L, evaluate(L, N[0])), [&](Val) {
    Value Result = evaluate(L, N[1]);
    if (Result.Size.rank() > 0)
      L.giveUp(why::ReplicatesArray);
    for (const std::string &Name : Own)
      L.Now.Variables.erase({L.Active, Name});
    return Result;
  });
}

} // namespace rcc
