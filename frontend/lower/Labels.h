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
  bool selectsCell(const Value &Result) const;

  const Builtin &Row;
  std::size_t Arguments;
  std::vector<Shape> Labelled;
  bool IsFirstLabelled = false;
};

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
