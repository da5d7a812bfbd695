// CallThunks.h: gives every function that R can use the same C signature.
//
//   double f(int n, const double x[n], struct point p)
//   void f.call(const rcc_cell *cells)        cells: &result, n, x, &p
//
// The first cell points to room for the result. Each of the others holds a parameter as a launch's
// cell holds a uniform: a direct value, or a pointer to an indirect one.
#pragma once

#include "metadata/Exports.h"

namespace rcc {

/// A function gets none if its IR does not take what its record says, as in format 1 when the ABI
/// passes a value in pieces.
void addCallThunks(llvm::Module &Module, const Exports &Records);

} // namespace rcc
