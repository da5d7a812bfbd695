// Labels.h: names and dimnames, which travel beside the data.
#pragma once

#include "frontend/lower/Calls.h"

namespace rcc {

/// Takes the labels off the arguments of a builtin, which computes the same numbers without them.
class Unlabelled {
public:
  Unlabelled(Lowering &L, const Builtin &Row, llvm::MutableArrayRef<Actual> Actuals);

  /// Gives the builtin's result the labels that it would have in R.
  void relabel(Value &Result) const;

private:
  void strip(Value &V, bool IsFirst);
  void noteLoss(Labels &Names) const;
  Labels of(const Value &Result) const;
  Labels ofSelection(const Shape &Result) const;
  Labels ofElements(const Shape &Result) const;
  Labels ofBlock(const Shape &Result) const;
  Labels ofCells(const Shape &Result) const;
  Labels either(Labels Own, const Labels &Other) const;
  Labels ofOperation(const Value &Result) const;
  bool isLongerThanOne(const Shape &Size) const;

  Lowering &L;
  const Builtin &Row;
  llvm::ArrayRef<Actual> Actuals;
  std::vector<Shape> Given, Labelled;
  bool IsFirstLabelled = false;
};

/// Replaces each argument that is `Attributed` by what the row needs of it.
void takeOffAttributes(Lowering &L, const Builtin &Row, llvm::MutableArrayRef<Actual> Actuals);

/// Those of an input that has some.
Labels labelsOfInput(ir::Builder &B, int Input, const InputType &Seen);
/// Those of an object that is a vector or a matrix, or NULL.
Labels labelsOfObject(Lowering &L, Val Object, bool IsMatrix);
/// Whether a matrix's labels are no more than those of its rows and its columns.
inline bool fitsMatrix(const Labels &Names) {
  return Names.Is != Labels::Unknown && !Names.HasOthers && !Names.HasNamedDimensions;
}
/// Of known labels, the first along a dimension, as rcc_string.h encodes it.
Val firstLabel(ir::Builder &B, const Labels &Names, std::size_t Dimension);
Labels vectorLabels(Val First);
Labels matrixLabels(Val Down, Val Across);
/// Names that are written in the code.
Labels constantNames(Lowering &L, llvm::ArrayRef<std::string> Names);
/// The names that sapply() gives its result, because `X` is of strings.
Labels labelsFromStrings(Lowering &L, const Value &X);
/// The names of a vector, or of one dimension of an array, as a value.
Value labelsAlong(Lowering &L, const Shape &Size, std::size_t Dimension);
/// Turns the subscripts that are names into numbers.
void resolveNames(Lowering &L, const Shape &Size, llvm::MutableArrayRef<Value> Subscripts);

/// Thrown when an exit would have to give R a value whose labels are not known. The region is then
/// lowered again, with the call that lost them as a generic operation; failing that, with the
/// assignment that made that value left to R.
struct LostLabels {
  const Node *Assignment, *Call;
};

/// Has the region lowered again if that would make the labels of `V` known; otherwise gives up.
void requireKnownLabels(Lowering &L, const Value &V, const Reason &Why);

/// `V` as the value that `Assignment` gives a variable.
Value withAssignedLabels(Lowering &L, Value V, const Node &Assignment);

/// Gives up if `V`, or an item of it, has labels.
Value requireBare(Lowering &L, Value V);

/// The part of `V` whose labels are not known, or null.
const Labels *unknownLabelsIn(const Value &V);

} // namespace rcc
