// Labels.cpp: works out where a result's names and dimnames come from, without ever computing them.
//
//   y <- 2 * x          # has the labels of the input `x`, which the exit copies
//   s <- s + x[i]       # has one of them: a number says which, and the exit looks it up
//   y <- rev(x)         # has labels that are not known, so only R may keep it
//
// A subscript that is a name becomes a number first. After that, no builtin with a fast version has
// numbers that depend on labels. So a rule is needed only where the result's labels are known.
#include "frontend/lower/Labels.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Scalars.h"
#include "frontend/lower/Subscripts.h"
#include "frontend/syntax/Builtin.h"
#include "rt_headers/rcc_string.h"

#include <bit>

namespace rcc {

using ir::Builder;
using ir::Type;

namespace {

constexpr std::string_view Dropping[] = {
    "length",     "dim",        "nrow",      "ncol",    "NROW",         "NCOL",       "sum",
    "prod",       "min",        "max",       "range",   "any",          "all",        "anyNA",
    "mean",       "sd",         ":",         "seq_len", "seq_along",    "as.numeric", "as.double",
    "as.integer", "as.logical", "as.vector", "isTRUE",  "isFALSE",      "numeric",    "double",
    "integer",    "logical",    "matrix",    "unname",  "as.character", "as.complex", "as.raw",
    "character",  "complex",    "raw",       "paste",   "paste0",       "match",      "%in%",
    "utf8ToInt",  "charToRaw",  "intToUtf8", "[["};

/// These take the labels of the first argument that has any and is as long as the result.
constexpr std::string_view Operators[] = {"+",  "-", "*",  "/",  "^",  "%%", "%/%", "<",
                                          "<=", ">", ">=", "==", "!=", "&",  "|"};

/// These keep the labels of their first argument.
constexpr std::string_view ElementWise[] = {
    "!",    "abs",   "sign",  "sqrt",    "exp",    "expm1",  "log",       "log1p",
    "log2", "log10", "floor", "ceiling", "trunc",  "round",  "sin",       "cos",
    "tan",  "atan",  "tanh",  "gamma",   "lgamma", "Re",     "Im",        "Mod",
    "Arg",  "Conj",  "nchar", "substr",  "is.na",  "is.nan", "is.finite", "is.infinite"};

/// These only hold their arguments, or read the labels themselves.
constexpr std::string_view Aware[] = {"list",     "invisible", "names",
                                      "dimnames", "rownames",  "colnames"};

/// The host has made sure that these have no method for tables but R's own.
constexpr std::string_view ForTables[] = {"[",    "[[",   "length", "seq_along", "dim",
                                          "nrow", "ncol", "names",  "list",      "invisible"};

bool isIn(llvm::ArrayRef<std::string_view> Names, const Builtin &Row) {
  return llvm::is_contained(Names, Row.Name);
}

/// Arrays of one rank have been required to conform.
bool hasSameExtents(const Shape &A, const Shape &B) {
  return A.rank() == B.rank() && (A.rank() > 0 || A.Length.Def == B.Length.Def);
}

/// The names that one dimension of a value with an input's labels gives a vector.
Labels along(const Shape &Size, std::size_t Dimension) {
  const Labels &All = Size.Names;
  if (Size.rank() == 0)
    return All;
  if ((All.Present >> Dimension & 1U) == 0)
    return {};
  return {.Is = Labels::OfInput, .Input = All.Input, .Dimension = static_cast<int>(Dimension)};
}

Val sourceOf(Builder &B, const Labels &Names) {
  return B.index(rcc_label_source(Names.Input, Names.Dimension));
}

/// The one of those names that is at `Index`.
Labels oneOf(Builder &B, const Labels &Names, Val Index) {
  if (Names.Is != Labels::OfInput)
    return Names;
  Val Skipped = B.multiply(B.narrow(Index, Range::lengths()), B.index(RCC_LABEL_SOURCES));
  return {.Is = Labels::OfElement, .Element = B.add(sourceOf(B, Names), Skipped)};
}

Value positionsOfNames(Lowering &L, const Labels &Names, const Value &Keys) {
  Builder &B = L.B;
  if (Names.Is != Labels::OfInput)
    L.giveUp("has a name as a subscript, where the names are not those of an input");
  return mapElements(L, {Keys}, B.index(RCC_INTEGER), [&L, &B, Names](llvm::ArrayRef<Val> Items) {
    Val Found = B.call("rcc_find_label", Type::Index, {L.task(), sourceOf(B, Names), Items[0]},
                       Range::lengths(), ir::flag::MainThread);
    L.guard(B.less(B.index(0), Found), "has a name as a subscript that selects nothing yet");
    return B.narrow(Found, {1, ir::IntMax});
  });
}

void resolveName(Lowering &L, const Shape &Size, Value &Subscript, std::size_t Dimension,
                 std::size_t Count) {
  if (Subscript.Is != Value::String &&
      (Subscript.Is != Value::Array || Subscript.widestType() != RCC_STRING))
    return;
  if (Count != std::max<std::size_t>(Size.rank(), 1) || Subscript.Size.rank() > 0)
    L.giveUp("has names as subscripts, other than one vector for each dimension");
  Subscript = positionsOfNames(L, along(Size, Dimension), asVector(L, Subscript));
}

} // namespace

Labels labelsOfInput(Builder &B, int Input, const Observed &Seen) {
  if (Seen.Rank > 0)
    return {
        .Is = Labels::OfInput, .Input = Input, .Present = Seen.Labels, .MayBeTable = Seen.IsTable};
  Labels Names{.Is = Labels::OfInput, .Input = Input, .Dimension = 0};
  return Seen.Length == 1 ? oneOf(B, Names, B.index(0)) : Names;
}

Labels labelsFromStrings(Lowering &L, const Value &X) {
  const Storage *Memory = X.Data->Store;
  if (X.widestType() != RCC_STRING)
    return {};
  if (!Memory || !Memory->Input || X.Data->Offset ||
      L.Result.Inputs[*Memory->Input].Expected.Rank > 0 ||
      L.Result.Inputs[*Memory->Input].Expected.Labels != 0)
    return {Labels::Unknown};
  L.LentInputs.insert(*Memory->Input);
  return {.Is = Labels::OfInput, .Input = *Memory->Input, .Dimension = RCC_OWN_STRINGS};
}

Value labelsAlong(Lowering &L, const Shape &Size, std::size_t Dimension) {
  Builder &B = L.B;
  if (Size.Names.Is == Labels::Unknown)
    L.giveUp("reads names that are not those of an input");
  Labels Names = along(Size, Dimension);
  if (!Names)
    return voidValue(B, RCC_NULL);
  if (Names.Is == Labels::OfElement) {
    Val Name =
        B.effect("rcc_label", Type::Reference, {L.task(), Names.Element}, ir::flag::MainThread);
    requireAllocated(L, Name);
    Val Tag = B.select(B.equal(Names.Element, 0), B.index(RCC_NULL), B.index(RCC_STRING));
    return registers(B, {Name}, Tag, {B.index(1)});
  }
  Val Data = B.effect("rcc_labels", Type::ReferencePointer, {L.task(), sourceOf(B, Names)},
                      ir::flag::MainThread);
  requireAllocated(L, Data);
  return inMemory(B, L.newStorage({.Data = Data, .IsLent = true}), B.index(RCC_STRING),
                  {Size.rank() == 0 ? Size.Length : Size.extents()[Dimension]});
}

void resolveNames(Lowering &L, const Shape &Size, llvm::MutableArrayRef<Value> Subscripts) {
  for (auto [Dimension, Subscript] : llvm::enumerate(Subscripts))
    resolveName(L, Size, Subscript, Dimension, Subscripts.size());
}

Unlabelled::Unlabelled(Lowering &L, const Builtin &Row, llvm::MutableArrayRef<Actual> Actuals)
    : L(L), Row(Row), Actuals(Actuals) {
  if (Row.Name.starts_with('[') && !Actuals.empty() && Actuals[0].Known.Is == Value::Array) {
    auto Count = llvm::count_if(Actuals, [](const Actual &Each) { return Each.Name.empty(); }) - 1;
    for (auto [Dimension, Given] : llvm::enumerate(Actuals.drop_front()))
      if (Given.Name.empty() && Actuals[Dimension].Name.empty())
        resolveName(L, Actuals[0].Known.Size, Given.Known, Dimension, Count);
  }
  for (Actual &Given : Actuals)
    strip(Given.Known, &Given == Actuals.data());
}

void Unlabelled::strip(Value &V, bool IsFirst) {
  if (V.Size.Names.MayBeTable && !isIn(ForTables, Row))
    L.giveUp("passes `" + std::string(Row.Name) + "` a table");
  if (isIn(Aware, Row))
    return;
  if (V.Is == Value::List && Row.Name != "[[")
    requireBare(L, V);
  if (!V.Size.Names)
    return;
  if (Row.has(trait::SeesLabels))
    L.giveUp("compares values that have names");
  // sapply() hands its function elements without their names. The others pass labels on to it.
  if (Row.takesFunction() && !(IsFirst && (Row.Name == "sapply" || Row.Name == "vapply")))
    L.giveUp("applies a function to values with names");
  IsFirstLabelled |= IsFirst;
  Labelled.push_back(V.Size);
  V.Size.Names = {};
}

/// One cell has a name if exactly one dimension has labels. A whole row or column has its own.
Labels Unlabelled::ofSelection(const Shape &Result) const {
  Builder &B = L.B;
  const Shape &Whole = Labelled[0];
  llvm::ArrayRef<Actual> Subscripts = Actuals.drop_front();
  auto IsAll = [](const Actual &Each) { return Each.Known.Is == Value::Missing; };
  auto IsSimple = [&](const Actual &Each) {
    return Each.Name.empty() && (IsAll(Each) || selectsOne(Each.Known));
  };
  const Labels Unknown{.Is = Labels::Unknown, .MayBeTable = Whole.Names.MayBeTable};
  if (Whole.Names.Is == Labels::Unknown || Result.rank() > 0 || !llvm::all_of(Subscripts, IsSimple))
    return Unknown;
  auto Open = llvm::count_if(Subscripts, IsAll);
  if (Subscripts.size() == 1 && Whole.rank() > 1)
    return {};
  if (Subscripts.size() == 1 && (Open == 1 || !L.mayAssume(Assumption::InBounds)))
    return Open == 1 ? Whole.Names : Unknown;
  if (Open > 0)
    return Open == 1 && isLongerThanOne(Result)
               ? along(Whole, llvm::find_if(Subscripts, IsAll) - Subscripts.begin())
               : Unknown;
  if (Whole.rank() > 0 && !std::has_single_bit(Whole.Names.Present))
    return {};
  std::size_t Dimension = Whole.rank() > 0 ? std::countr_zero(Whole.Names.Present) : 0;
  return oneOf(B, along(Whole, Dimension), positionOf(L, Subscripts[Dimension].Known));
}

bool Unlabelled::isLongerThanOne(const Shape &Size) const {
  return L.bet(L.B.invert(L.B.equal(Size.Length, 1)), {L.Current, Assumption::Unlabelled});
}

Labels Unlabelled::ofOperation(const Value &Result) const {
  Builder &B = L.B;
  Labels Names;
  for (const Shape &Operand : llvm::reverse(Labelled)) {
    bool IsElement = Operand.Names.Is == Labels::OfElement;
    if (IsElement && !Result.isScalar() && isLongerThanOne(Result.Size))
      continue;
    if (!hasSameExtents(Operand, Result.Size))
      return {Labels::Unknown};
    Labels Own = Operand.Names;
    if (IsElement && Names.Is == Labels::OfElement)
      Own.Element = B.select(B.equal(Own.Element, 0), Names.Element, Own.Element);
    else if (IsElement && Names)
      Own = {Labels::Unknown};
    Names = Own;
  }
  return Names;
}

Labels Unlabelled::of(const Value &Result) const {
  if (Row.Name == "[")
    return IsFirstLabelled ? ofSelection(Result.Size) : Labels{};
  if (isIn(Operators, Row))
    return ofOperation(Result);
  const Shape &First = Labelled[0];
  bool IsOnlyFirst = IsFirstLabelled && Labelled.size() == 1 && Actuals[0].Name.empty();
  if (IsOnlyFirst && isIn(ElementWise, Row) && hasSameExtents(First, Result.Size) &&
      llvm::all_of(Actuals, [](const Actual &Each) { return Each.Name != "x"; }))
    return First.Names;
  if (IsOnlyFirst && Row.Name.starts_with("which.") && First.rank() == 0)
    return oneOf(L.B, First.Names, positionOf(L, Result));
  return {Labels::Unknown};
}

void Unlabelled::relabel(Value &Result) const {
  if (Labelled.empty() || isIn(Dropping, Row) ||
      (Row.Name.starts_with("is.") && !isIn(ElementWise, Row)))
    return;
  Result.Size.Names = of(Result);
  for (Value &Item : Result.Items)
    Item.Size.Names = {Labels::Unknown};
}

Value withAssignedLabels(Lowering &L, Value V, const Node &Assignment) {
  if (V.Is == Value::Array && !V.Size.Names)
    return V;
  if (V.Size.Names && L.Options.Refuted.contains({&Assignment, Assumption::Unlabelled}))
    L.giveUp("keeps a value that has names; `[[` or `unname()` would drop them");
  V.Size.Names.Assignment = &Assignment;
  for (Value &Item : V.Items)
    Item = withAssignedLabels(L, Item, Assignment);
  return V;
}

Value requireBare(Lowering &L, Value V) {
  if (V.Size.Names)
    L.giveUp("collects values that have names; `[[` or `unname()` would drop them");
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
