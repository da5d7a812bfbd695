// Items.h: values on their way into and out of the items of R's lists.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

/// Calls a function of rt_headers/rcc_list.h.
inline Val callOnLists(Lowering &L, std::string_view Function, ir::Type Result,
                       llvm::ArrayRef<Val> Arguments) {
  return L.B.effect(Function, Result, Arguments, ir::flag::MainThread);
}

/// The same for a question about an object that does not change, which is asked only once.
inline Val askOfLists(Lowering &L, std::string_view Function, ir::Type Result,
                      llvm::ArrayRef<Val> Arguments, Range Bounds = {}) {
  return L.B.call(Function, Result, Arguments, Bounds, ir::flag::MainThread | ir::flag::Pinned);
}

inline Val nullObject(ir::Builder &B) { return B.name("rcc_null_object", ir::Type::Reference); }

ItemForm formOf(const Value &V);

/// `V` as an R object.
Val boxed(Lowering &L, const Value &V);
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
