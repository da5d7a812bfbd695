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

/// The statement `list[[Subscript]] <- New`.
void storeItem(Lowering &L, const Node &Assignment, const Value &List, const Value &Subscript,
               const Value &New);

/// Whether the region may change the list in place, so that no other variable may share it.
bool isFilled(const Lowering &L, const Value &List);

} // namespace rcc
