// Items.h: a list of any length that the region owns or walks, as a vector of references.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

/// Whether `V` is a list that asItems() takes, or that it may bet on.
bool mayBeItems(const Lowering &L, const Value &V);
/// A list as such a vector. Atomic values give one item each.
Value asItems(Lowering &L, const Value &V);
/// `List` after `List[[Subscript]] <- NULL`.
Value withoutItem(Lowering &L, const Value &List, const Value &Subscript);
/// The elements of all the items of such a vector.
Value flattened(Lowering &L, const Value &List);

} // namespace rcc
