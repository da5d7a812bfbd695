// Labels.cpp: works out where a result's names and dimnames come from, without ever computing them.
//
//   y <- 2 * x          # has the labels of the input `x`, which the exit copies
//   z[i] <- x[i] + 1    # `x[i] + 1` has some name, but the store does not look at it
//   s <- s + x[i]       # `s` has some name too, and outlives the iteration: this is left to R
//
// No builtin with a fast version has numbers that depend on labels. So a rule is needed only where
// the result is known to have none, or those of an argument.
#include "frontend/lower/Labels.h"

#include "frontend/syntax/Builtin.h"

namespace rcc {
namespace {

constexpr std::string_view Dropping[] = {
    "length",     "dim",        "nrow",      "ncol",    "NROW",      "NCOL",       "sum",
    "prod",       "min",        "max",       "range",   "any",       "all",        "anyNA",
    "mean",       "sd",         ":",         "seq_len", "seq_along", "as.numeric", "as.double",
    "as.integer", "as.logical", "as.vector", "isTRUE",  "isFALSE",   "numeric",    "double",
    "integer",    "logical",    "matrix",    "unname"};

constexpr std::string_view ElementWise[] = {
    "+",   "-",   "*",   "/",       "^",     "%%",     "%/%",       "<",          "<=",  ">",
    ">=",  "==",  "!=",  "&",       "|",     "!",      "abs",       "sqrt",       "exp", "floor",
    "sin", "cos", "tan", "ceiling", "is.na", "is.nan", "is.finite", "is.infinite"};

/// These only hold their arguments.
bool passesOn(const Builtin &Row) { return Row.Name == "list" || Row.Name == "invisible"; }

bool hasSameExtents(const Shape &A, const Shape &B) {
  return A.Length.Def == B.Length.Def && A.Rows.Def == B.Rows.Def;
}

} // namespace

Unlabelled::Unlabelled(Lowering &L, const Builtin &Row, llvm::MutableArrayRef<Actual> Actuals)
    : Row(Row), Arguments(Actuals.size()) {
  for (Actual &Given : Actuals) {
    Shape &Size = Given.Known.Size;
    if (Given.Known.Is == Value::List && !passesOn(Row) && Row.Name != "[[")
      requireBare(L, Given.Known);
    if (!Size.Names || passesOn(Row))
      continue;
    bool IsFirst = &Given == Actuals.data();
    // sapply() hands its function elements without their names. The others pass labels on to it.
    if (Row.takesFunction() && !(IsFirst && (Row.Name == "sapply" || Row.Name == "vapply")))
      L.giveUp("applies a function to values with names");
    IsFirstLabelled |= IsFirst;
    Labelled.push_back(Size);
    Size.Names = {};
  }
}

/// `m[i, j]` has a name only if exactly one dimension has labels.
bool Unlabelled::selectsCell(const Value &Result) const {
  return Arguments == 3 && Result.isScalar() && Labelled[0].Names.AreComplete;
}

void Unlabelled::relabel(Value &Result) const {
  if (Labelled.empty() || Row.Name == "[[")
    return;
  bool IsElementWise = llvm::is_contained(ElementWise, Row.Name);
  if (llvm::is_contained(Dropping, Row.Name) || (Row.Name.starts_with("is.") && !IsElementWise) ||
      (Row.Name == "[" && (!IsFirstLabelled || selectsCell(Result))))
    return;
  bool TakesFirst = IsElementWise && llvm::all_of(Labelled, [&](const Shape &Size) {
                      return hasSameExtents(Size, Result.Size);
                    });
  Result.Size.Names = TakesFirst ? Labelled[0].Names : Labels{Labels::Unknown};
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
