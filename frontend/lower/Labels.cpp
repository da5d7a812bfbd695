// Labels.cpp: works out where a result's names and dimnames come from, without ever computing them.
//
//   y <- 2 * x          # has the labels of the input `x`, which the exit copies
//   s <- s + x[i]       # has some of them: a number says from where, and the exit looks
//   y <- rev(x)         # has labels that are not known, so only R may keep it
//
// Any other attributes of an input travel with its labels, as one.
//
// A subscript that is a name becomes a number first. After that, no builtin with a fast version has
// numbers that depend on labels. So a rule is needed only where the result's labels are known.
#include "frontend/lower/Labels.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Boxes.h"
#include "frontend/lower/Dictionaries.h"
#include "frontend/lower/Dimnames.h"
#include "frontend/lower/Generic.h"
#include "frontend/lower/Scalars.h"
#include "frontend/lower/Subscripts.h"
#include "frontend/lower/Variables.h"
#include "frontend/syntax/Builtin.h"
#include "rt_headers/rcc_string.h"

#include <bit>

namespace rcc {

using ir::Builder;
using ir::Type;

namespace {

/// Arrays of one rank have been required to conform.
bool hasSameExtents(Builder &B, const Shape &A, const Shape &C) {
  return A.rank() == C.rank() && (A.rank() > 0 || B.isKnown(B.equal(A.Length, C.Length)));
}

Labels namesFrom(Builder &B, int Input, std::size_t Dimension) {
  return {.Is = Labels::OfVector,
          .First = B.index(rcc_label_source(Input, static_cast<rcc_index>(Dimension)))};
}

/// The names that one dimension of a value gives a vector.
Labels along(Builder &B, const Shape &Size, std::size_t Dimension) {
  const Labels &All = Size.Names;
  return All.Is == Labels::Unknown ? All : vectorLabels(firstLabel(B, All, Dimension));
}

/// Those names, from the one at `Index` on.
Labels from(Builder &B, const Labels &Names, Val Index) {
  if (Names.Is != Labels::OfVector)
    return Names;
  Val Skipped = B.multiply(B.narrow(Index, Range::lengths()), B.index(RCC_LABEL_SOURCES));
  Val First = B.select(B.equal(Names.First, 0), B.index(0), B.add(Names.First, Skipped));
  return {.Is = Labels::OfVector, .First = B.narrow(First, {0, ir::WholeMax})};
}

/// The first of consecutive subscripts that select; otherwise nothing.
Val startOfRun(Builder &B, const Value &Subscript) {
  const Elements &Data = *Subscript.Data;
  if (Data.Sample.type() != Type::Index || Data.Sample.Bounds.High <= 0 || Subscript.IsNegation ||
      Subscript.Size.rank() > 0)
    return {};
  if (isRun(Subscript))
    return Data.From;
  for (auto [Step, Item] : llvm::enumerate(Data.Items))
    if (!B.equal(B.subtract(Item, Data.Items[0]), static_cast<std::int64_t>(Step)).is(1))
      return {};
  return Data.Items.empty() ? Val() : Data.Items[0];
}

Val extentOf(const Shape &Size, std::size_t Dimension) {
  return Size.rank() == 0 ? Size.Length : Size.extents()[Dimension];
}

Value positionsOfNames(Lowering &L, const Labels &Names, Val Extent, const Value &Keys) {
  Builder &B = L.B;
  if (Names.Is != Labels::OfVector)
    L.giveUp(why::NamesUnknown);
  return mapElements(L, {Keys}, B.index(RCC_INTEGER), [=, &L, &B](llvm::ArrayRef<Val> Items) {
    Val Found = findLabel(L, Names.First, Extent, Items[0], /*IsSubscript=*/true);
    return B.add(L.check(B.add(Found, -1), Extent, why::NameSelectsNothing, Assumption::InBounds),
                 1);
  });
}

void resolveName(Lowering &L, const Shape &Size, Value &Subscript, std::size_t Dimension,
                 std::size_t Count) {
  if (Subscript.Is != Value::String &&
      (Subscript.Is != Value::Array || Subscript.widestType() != RCC_STRING))
    return;
  if (Count != std::max<std::size_t>(Size.rank(), 1) || Subscript.Size.rank() > 0)
    L.giveUp(why::NamesAsSubscripts);
  Subscript = positionsOfNames(L, along(L.B, Size, Dimension), extentOf(Size, Dimension),
                               asVector(L, Subscript));
}

/// Whether the result has none of the other attributes of this argument. `x[]` is all of `x`.
bool ignoresOthers(const Builtin &Row, llvm::ArrayRef<Actual> Actuals, const Actual &Given) {
  auto Selects = [](const Actual &Each) {
    return Each.Name.empty() && Each.Known.Is != Value::Missing;
  };
  return Row.has(trait::DropsOthers) &&
         (!Row.takesFunction() || (&Given == Actuals.data() && Given.Name.empty())) &&
         (Row.Name != "[" || llvm::any_of(Actuals.drop_front(), Selects));
}

Labels withoutOthers(Builder &B, const Shape &Size) {
  Labels Names = Size.Names;
  if (Names.Is != Labels::OfInput || !Names.HasOthers || Names.MayBeTable)
    return Names;
  Names.HasOthers = false;
  return Size.rank() > 0 && Names.Present != 0 ? Names : vectorLabels(firstLabel(B, Names, 0));
}

} // namespace

void takeOffAttributes(Lowering &L, const Builtin &Row, llvm::MutableArrayRef<Actual> Actuals) {
  for (Actual &Given : Actuals) {
    const Value Whole = Given.Known;
    if (Whole.Is != Value::Attributed || Whole.Class || Row.has(trait::SeesClass))
      continue;
    const bool IsList = Whole.Items[0].isList();
    const bool AreDropped =
        (!IsList || Row.has(trait::Lists | trait::ReadsBoxed)) &&
        (ignoresOthers(Row, Actuals, Given) ||
         (Row.has(trait::DropsLabels | trait::ReadsBoxed) && !Row.has(trait::SeesOthers)));
    if (!AreDropped && Row.has(trait::Holds))
      continue;
    const bool MayLose =
        !IsList && !Row.has(trait::SeesOthers | trait::SeesLabels | trait::ReadsLabels);
    Given.Known = AreDropped || MayLose ? Whole.Items[0] : asBoxed(L, Whole);
    if (!AreDropped && MayLose)
      Given.Known.Size.Names = {.Is = Labels::Unknown, .HasOthers = true, .Lost = Whole.Source};
  }
}

Labels labelsOfInput(Builder &B, int Input, const InputType &Seen) {
  if (Seen.Rank > 0 || Seen.HasOthers)
    return {.Is = Labels::OfInput,
            .Input = Input,
            .Present = Seen.Labels,
            .HasOthers = Seen.HasOthers,
            .MayBeTable = Seen.IsTable,
            .HasNamedDimensions = Seen.HasNamedDimensions};
  return namesFrom(B, Input, 0);
}

Labels labelsOfObject(Lowering &L, Val Object, bool IsMatrix) {
  Builder &B = L.B;
  auto Along = [&](std::int64_t Dimension) {
    const Val Source =
        B.call(rt::LabelsOf, {L.task(), Object, B.index(Dimension)}, {-1, RCC_LABEL_SOURCES});
    L.guard(B.less(B.index(-1), Source), why::NamesNotOfInput);
    return B.narrow(Source, {0, RCC_LABEL_SOURCES});
  };
  const Val First = Along(0);
  return IsMatrix ? matrixLabels(First, Along(1)) : vectorLabels(First);
}

Val firstLabel(Builder &B, const Labels &Names, std::size_t Dimension) {
  if (Names.Is == Labels::OfInput && (Names.Present >> Dimension & 1U) != 0)
    return namesFrom(B, Names.Input, Dimension).First;
  const Val Own = Dimension == 0 ? Names.First : Names.Across;
  return Own ? Own : B.index(0);
}

Labels vectorLabels(Val First) {
  return First.is(0) ? Labels() : Labels{.Is = Labels::OfVector, .First = First};
}

Labels matrixLabels(Val Down, Val Across) {
  return Down.is(0) && Across.is(0)
             ? Labels()
             : Labels{.Is = Labels::OfMatrix, .First = Down, .Across = Across};
}

Labels constantNames(Lowering &L, llvm::ArrayRef<std::string> Names) {
  const Place Where{.Scope = Place::Constant, .Literal = L.Inputs.constantOf(Names)};
  observed(L, Where);
  return namesFrom(L.B, L.Inputs.at(Where), RCC_OWN_STRINGS);
}

Labels labelsFromStrings(Lowering &L, const Value &X) {
  const Storage *Memory = X.Data->Store;
  if (X.widestType() != RCC_STRING)
    return {};
  if (!Memory || !Memory->Input || X.Data->Offset ||
      L.Result.Inputs[*Memory->Input].Expected.Rank > 0 ||
      L.Result.Inputs[*Memory->Input].Expected.HasOthers ||
      L.Result.Inputs[*Memory->Input].Expected.Labels != 0)
    return {Labels::Unknown};
  L.Inputs.lend(*Memory->Input);
  return namesFrom(L.B, *Memory->Input, RCC_OWN_STRINGS);
}

Value labelsAlong(Lowering &L, const Shape &Size, std::size_t Dimension) {
  Builder &B = L.B;
  if (Size.Names.Is == Labels::Unknown)
    L.giveUp(why::NamesNotOfInput);
  Labels Names = along(B, Size, Dimension);
  if (!Names)
    return voidValue(B, RCC_NULL);
  Val Data = B.effect(rt::Labels, {L.task(), Names.First});
  requireAllocated(L, Data);
  Val Tag = B.select(B.equal(Names.First, 0), B.index(RCC_NULL), B.index(RCC_STRING));
  const Shape Own{extentOf(Size, Dimension)};
  if (Own.Length.is(1))
    return registers(B, {B.load(Data, B.index(0))}, Tag, Own);
  return inMemory(B, L.Memory.newStorage({.Data = Data, .IsLent = true}), Tag, Own);
}

void resolveNames(Lowering &L, const Shape &Size, llvm::MutableArrayRef<Value> Subscripts) {
  for (auto [Dimension, Subscript] : llvm::enumerate(Subscripts))
    resolveName(L, Size, Subscript, Dimension, Subscripts.size());
}

Unlabelled::Unlabelled(Lowering &L, const Builtin &Row, llvm::MutableArrayRef<Actual> Actuals)
    : L(L), Row(Row), Actuals(Actuals) {
  for (Actual &Each : Actuals)
    if (ignoresOthers(Row, Actuals, Each))
      Each.Known.Size.Names = withoutOthers(L.B, Each.Known.Size);
  if (Row.Name == "[" && Actuals.size() == 2 && Actuals[1].Name.empty() &&
      Actuals[0].Known.Is == Value::Array && !Actuals[0].Known.isList() &&
      isDictionary(L, Actuals[0].Known.Size, Actuals[1].Known))
    Actuals[1].Known = positionsOfKeys(L, Actuals[0].Known.Size, Actuals[1].Known);
  if (Row.Name.starts_with('[') && !Actuals.empty() && Actuals[0].Known.Is == Value::Array) {
    auto Count = llvm::count_if(Actuals, [](const Actual &Each) { return Each.Name.empty(); }) - 1;
    for (auto [Dimension, Each] : llvm::enumerate(Actuals.drop_front()))
      if (Each.Name.empty() && Actuals[Dimension].Name.empty())
        resolveName(L, Actuals[0].Known.Size, Each.Known, Dimension, Count);
  }
  for (Actual &Each : Actuals) {
    Given.push_back(Each.Known.Size);
    strip(Each.Known, &Each == Actuals.data());
  }
}

void Unlabelled::strip(Value &V, bool IsFirst) {
  if (V.Size.Names.MayBeTable && !Row.has(trait::Tables))
    L.giveUp({why::PassesTable, Row.Name});
  if (V.Size.Names.HasOthers && Row.has(trait::SeesOthers))
    L.giveUp({why::PassesAttributes, Row.Name});
  if (Row.has(trait::Holds | trait::ReadsLabels | trait::SeesClass))
    return;
  // What sapply() passes on keeps its labels, and so does the prototype of vapply().
  auto IsX = [](const Actual &Each) { return Each.Name == "X"; };
  if (Row.has(trait::KeepsNames) && !IsFirst && Actuals[0].Name.empty() &&
      llvm::none_of(Actuals, IsX))
    return;
  if (V.Is == Value::List && Row.Name != "[[" && Row.Name != "c")
    requireBare(L, V);
  if (!V.Size.Names)
    return;
  if (Row.has(trait::SeesLabels))
    L.giveUp(why::ComparesNamed);
  if (Row.takesFunction() && !(IsFirst && Row.has(trait::KeepsNames)))
    L.giveUp(why::AppliesToNamed);
  IsFirstLabelled |= IsFirst;
  Labelled.push_back(V.Size);
  V.Size.Names = {};
}

/// For one subscript. An array of several dimensions gives its elements no names.
Labels Unlabelled::ofElements(const Shape &Result) const {
  const Shape &Whole = Labelled[0];
  const Value &Subscript = Actuals[1].Known;
  if (Subscript.Is == Value::Missing)
    return Whole.Names;
  if (Whole.rank() > 1)
    return {};
  if (Subscript.MayBePastEnd)
    return Subscript.isScalar() ? vectorLabels(labelOrMissing(L, Whole, positionOf(L, Subscript)))
                                : Labels{Labels::Unknown};
  if (!L.mayAssume(Assumption::InBounds) || Result.rank() > 0 ||
      !L.B.isKnown(L.B.equal(Result.Length, Subscript.Size.Length))) // A zero selects nothing.
    return {Labels::Unknown};
  if (selectsOne(Subscript))
    return from(L.B, along(L.B, Whole, 0), positionOf(L, Subscript));
  Val First = Whole.rank() == 0 ? startOfRun(L.B, Subscript) : Val();
  return First && isLongerThanOne(Result) ? from(L.B, Whole.Names, L.B.add(First, -1))
                                          : Labels{Labels::Unknown};
}

/// A dimension that is taken whole keeps its labels. Any other is bet to have none.
Labels Unlabelled::ofBlock(const Shape &Result) const {
  Builder &B = L.B;
  std::array<Val, 2> Kept;
  for (auto [Dimension, First] : llvm::enumerate(Kept)) {
    First = firstLabel(B, Labelled[0].Names, Dimension);
    const bool IsWhole = Actuals[1 + Dimension].Known.Is == Value::Missing;
    if (!L.bet(IsWhole ? B.less(B.index(0), Result.Length) : B.equal(First, 0),
               {L.Walk.Current, Assumption::Unlabelled}))
      return {Labels::Unknown};
    First = IsWhole ? First : B.index(0);
  }
  return matrixLabels(Kept[0], Kept[1]);
}

/// One cell has a name if exactly one dimension has labels. A whole row or column has its own.
Labels Unlabelled::ofCells(const Shape &Result) const {
  const Shape &Whole = Labelled[0];
  llvm::ArrayRef<Actual> Subscripts = Actuals.drop_front();
  auto IsAll = [](const Actual &Each) { return Each.Known.Is == Value::Missing; };
  auto IsSimple = [&](const Actual &Each) {
    return Each.Name.empty() && (IsAll(Each) || selectsOne(Each.Known));
  };
  if (Result.isMatrix() && Whole.isMatrix() && fitsMatrix(Whole.Names) &&
      Subscripts[0].Name.empty() && Subscripts[1].Name.empty())
    return ofBlock(Result);
  if (Result.rank() > 0 || !llvm::all_of(Subscripts, IsSimple))
    return {Labels::Unknown};
  if (auto Open = llvm::count_if(Subscripts, IsAll); Open > 0)
    return Open == 1 && isLongerThanOne(Result)
               ? along(L.B, Whole, llvm::find_if(Subscripts, IsAll) - Subscripts.begin())
               : Labels{Labels::Unknown};
  if (!Result.Length.is(1))
    return {Labels::Unknown};
  if (Whole.Names.Is == Labels::OfMatrix) {
    auto Along = [&](std::size_t Dimension) {
      const Val Index = positionOf(L, Subscripts[Dimension].Known);
      return firstLabel(L.B, from(L.B, along(L.B, Whole, Dimension), Index), 0);
    };
    const Val Down = Along(0), Across = Along(1);
    return vectorLabels(L.B.select(L.B.equal(Down, 0), Across,
                                   L.B.select(L.B.equal(Across, 0), Down, L.B.index(0))));
  }
  if (!std::has_single_bit(Whole.Names.Present))
    return {};
  std::size_t Dimension = std::countr_zero(Whole.Names.Present);
  return from(L.B, along(L.B, Whole, Dimension), positionOf(L, Subscripts[Dimension].Known));
}

Labels Unlabelled::ofSelection(const Shape &Result) const {
  const Labels &Whole = Labelled[0].Names;
  Labels Names = Whole.Is == Labels::Unknown ? Whole
                 : Actuals.size() == 2       ? ofElements(Result)
                                             : ofCells(Result);
  Names.MayBeTable |= Whole.MayBeTable && Names.Is == Labels::Unknown;
  Names.HasOthers |= Names.MayBeTable;
  return Names;
}

bool Unlabelled::isLongerThanOne(const Shape &Size) const {
  return L.bet(L.B.less(L.B.index(1), Size.Length), {L.Walk.Current, Assumption::Unlabelled});
}

/// `Own`, unless those turn out to be none.
Labels Unlabelled::either(Labels Own, const Labels &Other) const {
  if (Own.Is == Labels::OfMatrix && Other) {
    const Val HasNone = L.B.both(L.B.equal(Own.First, 0), L.B.equal(Own.Across, 0));
    if (!fitsMatrix(Other))
      return HasNone.is(0) ? Own : Labels{Labels::Unknown};
    return matrixLabels(L.B.select(HasNone, firstLabel(L.B, Other, 0), Own.First),
                        L.B.select(HasNone, firstLabel(L.B, Other, 1), Own.Across));
  }
  if (Own.Is != Labels::OfVector || !Other)
    return Own;
  Val IsNone = L.B.equal(Own.First, 0);
  if (Other.Is == Labels::OfVector)
    Own.First = L.B.select(IsNone, Other.First, Own.First);
  else if (!L.bet(L.B.invert(IsNone), {L.Walk.Current, Assumption::Unlabelled}))
    return {Labels::Unknown};
  return Own;
}

Labels Unlabelled::ofOperation(const Value &Result) const {
  Labels Names;
  for (const Shape &Operand : llvm::reverse(Labelled))
    if (hasSameExtents(L.B, Operand, Result.Size))
      Names = either(Operand.Names, Names);
    else if (!Operand.Length.is(1) || !isLongerThanOne(Result.Size))
      Names = {Labels::Unknown};
  return Names;
}

Labels Unlabelled::of(const Value &Result) const {
  if (llvm::any_of(Labelled, [](const Shape &Each) {
        return Each.Names.HasOthers && !Each.Names.MayBeTable;
      }))
    return {.Is = Labels::Unknown,
            .HasOthers = true,
            .MayBeTable = IsFirstLabelled && Labelled[0].Names.MayBeTable};
  if (Row.Name == "[")
    return IsFirstLabelled ? ofSelection(Result.Size) : Labels{};
  if (Row.has(trait::MergesLabels))
    return ofOperation(Result);
  if (llvm::all_of(Actuals, [](const Actual &Each) { return Each.Name.empty(); }))
    if (const std::optional<Labels> Names = labelsOfAlgebra(L.B, Row, Given, Result.Size))
      return *Names;
  const Shape &First = Labelled[0];
  bool IsOnlyFirst = IsFirstLabelled && Labelled.size() == 1 &&
                     llvm::none_of(Actuals,
                                   [](const Actual &Each) {
                                     return llvm::is_contained({"x", "X", "p", "q"}, Each.Name) ||
                                            Each.Name.starts_with("U");
                                   }) &&
                     Actuals[0].Name.empty();
  bool KeepsThem = Row.has(trait::KeepsLabels) ||
                   (Row.has(trait::KeepsNames) && First.rank() == 0 && !Result.Size.Names);
  if (IsOnlyFirst && KeepsThem && hasSameExtents(L.B, First, Result.Size))
    return First.Names;
  if (IsOnlyFirst && Row.has(trait::NamesPosition) && First.rank() == 0)
    return from(L.B, First.Names, positionOf(L, Result));
  return {Labels::Unknown};
}

void Unlabelled::noteLoss(Labels &Names) const {
  if (Names.Is != Labels::Unknown || Names.Lost)
    return;
  auto Earlier =
      llvm::find_if(Given, [](const Shape &Each) { return Each.Names.Is == Labels::Unknown; });
  Names.Lost = Earlier != Given.end() ? Earlier->Names.Lost
               : mayOperate(L, Row)   ? L.Walk.Current
                                      : nullptr;
}

void Unlabelled::relabel(Value &Result) const {
  const bool DrawsBare =
      Row.has(trait::Draws) &&
      (!Row.has(trait::PicksNames) ||
       (!IsFirstLabelled && Actuals[0].Name.empty() &&
        llvm::none_of(Actuals, [](const Actual &Each) { return Each.Name == "x"; })));
  if (!Labelled.empty() && !DrawsBare && !Row.has(trait::DropsLabels)) {
    Result.Size.Names = of(Result);
    for (Value &Item : Result.Items)
      noteLoss(Item.Size.Names = {.Is = Labels::Unknown, .HasOthers = Result.Size.Names.HasOthers});
  }
  noteLoss(Result.Size.Names);
}

void requireKnownLabels(Lowering &L, const Value &V, const Reason &Why) {
  const Labels *Names = unknownLabelsIn(V);
  if (Names && Names->Lost && !L.Options.Blacklist.contains({Names->Lost, Assumption::Native}))
    throw LostLabels{nullptr, Names->Lost};
  if (Names)
    L.giveUp(Names->HasOthers ? why::KeepsAttributes : Why);
}

Value withAssignedLabels(Lowering &L, Value V, const Node &Assignment) {
  if (V.Is == Value::Array && !V.Size.Names)
    return V;
  if (V.Size.Names && L.Options.Blacklist.contains({&Assignment, Assumption::Unlabelled}))
    L.giveUp(V.Size.Names.HasOthers ? why::KeepsAttributes : Reason(why::KeepsNamed));
  V.Size.Names.Assignment = &Assignment;
  for (Value &Item : V.Items)
    Item = withAssignedLabels(L, Item, Assignment);
  return V;
}

Value requireBare(Lowering &L, Value V) {
  if (V.Size.Names)
    L.giveUp(why::CollectsNamed);
  for (const Value &Item : V.Items)
    requireBare(L, Item);
  return V;
}

const Labels *unknownLabelsIn(const Value &V) {
  if (V.Size.Names.Is == Labels::Unknown)
    return &V.Size.Names;
  for (const Value &Item : V.Items)
    if (const Labels *Found = unknownLabelsIn(Item))
      return Found;
  return nullptr;
}

} // namespace rcc
