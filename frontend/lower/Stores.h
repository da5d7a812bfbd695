// Stores.h: assignments that change part of a vector.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

/// The variable that a store changes.
struct Destination {
  Key Name;
  const Point *Next = nullptr; ///< Set if the store is all that is left of a statement.
};

/// Null unless the assignment is a statement whose value is not used.
inline const Point *pointAfter(const Node &Assignment) {
  return Assignment.Before && !Assignment.Before->IsTail ? Assignment.Before->Next : nullptr;
}

/// `Target <- New`, where that is `[` or `[[` of the atomic value `Old`. Gives the value.
Value storeInArray(Lowering &L, const Destination &Into, const Node &Target, const Value &Old,
                   std::vector<Value> Subscripts, const Value &New);
/// `List[[Subscript]] <- New`, for one number.
void storeInItems(Lowering &L, const Destination &Into, const Value &List, const Value &Subscript,
                  const Value &New);
void requireSilentGrowth(Lowering &L);

/// If the statement is `x <- c(x, ...)` in a loop, grows `x` in place and returns true.
bool lowerAppend(Lowering &L, const Node &Assignment);

/// The type of a vector that takes elements from all of `Parts`, whose kinds have been unified.
Val commonTag(Lowering &L, llvm::ArrayRef<Value> Parts);
/// Stores `Parts` one after the other in `Target`, from `Offset` on.
void storeInOrder(Lowering &L, const Storage &Target, Val Offset, llvm::ArrayRef<Value> Parts);

} // namespace rcc
