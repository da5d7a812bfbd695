// Overlap.h: whether a slice can be stored into the memory that its new value reads.
//
//   m[i, ] <- m[i, ] - f * m[k, ]      # yes: each step reads only its own column
//   x[2:n] <- x[1:(n - 1)]             # no: a step reads what the one before has written
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

/// Where one step of a store writes, and what.
struct StoreStep {
  Val Index, Item;
};

/// Whether no step reads an element of `Target` that another step writes. `Step` emits the one at a
/// row and a column of `Selected`, and no two have the same index. Its items come from `New`; if
/// they call a routine, the answer is no, since that is worth a kernel.
bool readsInStep(ir::Builder &B, const Storage &Target, const Value &New, const Shape &Selected,
                 llvm::function_ref<StoreStep(Val, Val)> Step);

} // namespace rcc
