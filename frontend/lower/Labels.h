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
  Labels of(const Value &Result) const;
  Labels ofSelection(const Shape &Result) const;
  Labels ofElements(const Shape &Result) const;
  Labels ofCells(const Shape &Result) const;
  Labels either(Labels Own, const Labels &Other) const;
  Labels ofOperation(const Value &Result) const;
  bool isLongerThanOne(const Shape &Size) const;

  Lowering &L;
  const Builtin &Row;
  llvm::ArrayRef<Actual> Actuals;
  std::vector<Shape> Labelled;
  bool IsFirstLabelled = false;
};

/// Those of an input that has some.
Labels labelsOfInput(ir::Builder &B, int Input, const InputType &Seen);
/// Names that are written in the code.
Labels constantNames(Lowering &L, llvm::ArrayRef<std::string> Names);
/// The names that sapply() gives its result, because `X` is of strings.
Labels labelsFromStrings(Lowering &L, const Value &X);
/// The names of a vector, or of one dimension of an array, as a value.
Value labelsAlong(Lowering &L, const Shape &Size, std::size_t Dimension);
/// Turns the subscripts that are names into numbers.
void resolveNames(Lowering &L, const Shape &Size, llvm::MutableArrayRef<Value> Subscripts);

/// Thrown when an exit would have to give R a value whose labels are not known. The region is then
/// lowered again, with the assignment that made that value left to R.
struct LostLabels {
  const Node *Assignment;
};

/// `V` as the value that `Assignment` gives a variable.
Value withAssignedLabels(Lowering &L, Value V, const Node &Assignment);

/// Gives up if `V`, or an item of it, has labels.
Value requireBare(Lowering &L, Value V);

/// The part of `V` whose labels are not known, or null.
const Labels *unknownLabelsIn(const Value &V);

} // namespace rcc
