// Lists.h: lists that R holds, and that a region reads or fills item by item.
#pragma once

#include "frontend/lower/Calls.h"

namespace rcc {

/// `$`, `[[`, `length` and the like, if one of the evaluated arguments is such a list. Gives up on
/// what would need the whole of it.
std::optional<Value> callOnStoredList(Lowering &L, const Builtin &Row,
                                      llvm::ArrayRef<Actual> Actuals);

/// `List$Name`.
Value fieldOf(Lowering &L, const Value &List, const std::string &Name);

/// The statement `list[[Subscript]] <- New`. With no subscript, it adds an item at the end.
void storeItem(Lowering &L, const Node &Assignment, const Value &List,
               const std::optional<Value> &Subscript, const Value &New);

/// Whether the region may change the list in place, so that no other variable may share it.
bool isFilled(const Lowering &L, const Value &List);

// ---- What a loop or an apply function can go over: a vector, or a list of either kind.

Value requireSequence(Lowering &L, const Value &V);
Val lengthOfSequence(Lowering &L, const Value &Sequence);
Value itemOfSequence(Lowering &L, const Value &Sequence, Val Index);
Labels namesOfList(Lowering &L, const Value &List);

} // namespace rcc
