#pragma once

#include "backend/CheckKernels.h"

namespace clang {
class CallExpr;
class Sema;
} // namespace clang

namespace rcc {

/// The call behind an rcc_foreach or an rcc_reduce, or null if `Statement` is something else.
clang::CallExpr *asLaunch(clang::Stmt &Statement);

/// Checks every rcc_foreach and rcc_reduce against its kernel, and converts its arguments to the
/// types that the kernel takes.
void checkLaunches(clang::Sema &Sema, llvm::ArrayRef<clang::Decl *> Declarations,
                   llvm::ArrayRef<CheckedKernel> Kernels, const Pragmas &Found);

} // namespace rcc
