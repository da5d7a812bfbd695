// Altrep.h: vectors whose elements R computes on demand, or keeps in another object. For use inside
// callR().
#pragma once

#include "bridge/r/RApi.h"

#include <optional>

namespace rcc {

/// Expanding up to this many elements costs too little to notice.
constexpr R_xlen_t CheapToExpand = 1024;

/// Whether its elements are not in memory yet.
inline bool isUnexpanded(SEXP Vector) { return ALTREP(Vector) && !DATAPTR_OR_NULL(Vector); }

/// The step, 1 or -1, of a plain vector that `:` has made, if it is still compact.
std::optional<int> compactStep(SEXP Vector);

/// The element of such a vector at `Index`.
double compactElement(SEXP Vector, R_xlen_t Index);

/// Has R put the elements in memory. False if the vector's class refuses.
bool tryExpand(SEXP Vector);

/// Visits the objects that may own the memory of `Vector`. R code can make a wrapper let go of
/// them, so a pointer to the elements is good only while these are kept alive too.
void forEachOwner(SEXP Vector, llvm::function_ref<void(SEXP)> Visit);

} // namespace rcc
