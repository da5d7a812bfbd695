// Writes.h: whether a function may write through a pointer or array parameter.
//
//   void axpy(int n, double y[n], double x[n], double a) { ... y[i] += a * x[i]; }     only `y`
//
// R hands an array that is only read to C as it is, so a wrong "no" would change the caller's data.
// Wherever the pointer goes out of sight, it counts as written unless it then points to const.
#pragma once

#include "backend/CheckKernels.h"

namespace rcc {

bool mayWriteThrough(const clang::ParmVarDecl &Parameter, llvm::ArrayRef<CheckedKernel> Kernels);

} // namespace rcc
