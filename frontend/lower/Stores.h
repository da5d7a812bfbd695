// Stores.h: assignments that change part of a vector.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

/// `x[...] <- value` and `x[[...]] <- value`. Gives the value.
Value lowerReplacement(Lowering &L, const Node &Assignment);

/// If the statement is `x <- c(x, ...)` in a loop, grows `x` in place and returns true.
bool lowerAppend(Lowering &L, const Node &Assignment);

/// The type of a vector that takes elements from all of `Parts`, whose kinds have been unified.
Val commonTag(Lowering &L, llvm::ArrayRef<Value> Parts);
/// Stores `Parts` one after the other in `Target`, from `Offset` on.
void storeInOrder(Lowering &L, const Storage &Target, Val Offset, llvm::ArrayRef<Value> Parts);

} // namespace rcc
