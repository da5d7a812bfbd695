// Items.h: values on their way into and out of the items of R's lists.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

inline Val nullObject(ir::Builder &B) { return B.name(rt::NullObject); }

ItemForm formOf(const Value &V);

/// `V` as an R object.
Val boxed(Lowering &L, const Value &V);
/// Tells the host which vectors no store changes while a nest of loops puts them into items.
void markSteadyItems(Lowering &L);
/// Leaves the region if it keeps many objects alive.
void requireRoom(Lowering &L);

/// The length of `Object`, which is required to be of that form.
Val requireForm(Lowering &L, Val Object, const ItemForm &Form);
/// `Object` as an atomic value of that form; or as NULL, if it may be.
Value unboxed(Lowering &L, Val Object, const ItemForm &Form, bool MayBeNull);

/// A list that the region has made, as a vector of references. Atomic values give one item each.
Value asItems(Lowering &L, const Value &V);
/// The elements of all the items of such a vector.
Value flattened(Lowering &L, const Value &List);

} // namespace rcc
