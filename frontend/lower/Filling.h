// Filling.h: the lists that stay in R's frame, where a region changes them in place.
#pragma once

#include "frontend/lower/Calls.h"

namespace rcc {

/// Whether `List` is such a one, so that no other variable may simply share it.
bool isFilled(Lowering &L, const Value &List);
/// That list as it is now. The next store copies it.
Value sharedList(Lowering &L, const Value &Filled);
/// Whether `Assignment` changes it in place.
bool fillsInPlace(Lowering &L, const Node &Assignment, const Value &List);

/// The statement `list[[Subscript]] <- New`. With no subscript, it adds an item at the end.
void storeItem(Lowering &L, const Node &Assignment, const Value &List,
               const std::optional<Value> &Subscript, const Value &New);

/// The way from such a list to a part of it.
struct PathToItem {
  std::vector<Val> Indices; ///< From 0.
  std::vector<Val> Objects; ///< What each index leads to.
  Val Elements;             ///< Of the last, if it is read where it is.
};

/// A statement that stores numbers at `Positions`, which count from 1, in the vector that `Path`
/// leads to; or with no positions, one number in place of that item.
void storeNumbers(Lowering &L, const Node &Assignment, const Value &List, const PathToItem &Path,
                  const std::optional<Value> &Positions, const Value &New);

/// Follows an assignment. If that has given such a variable another list, R is given it.
void keepFilled(Lowering &L, const Node &Assignment);
/// Leaves the region if `Loop` would do better with a list in the frame that is not there.
void leaveToFill(Lowering &L, const Node &Loop);

} // namespace rcc
