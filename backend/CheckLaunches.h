#pragma once

#include "backend/CheckKernels.h"

namespace clang {
class Sema;
} // namespace clang

namespace rcc {

/// Checks every rcc_foreach and rcc_reduce against its kernel, and converts its arguments to the
/// types that the kernel takes.
void checkLaunches(clang::Sema &Sema, llvm::ArrayRef<clang::Decl *> Declarations,
                   llvm::ArrayRef<CheckedKernel> Kernels);

} // namespace rcc
