#pragma once

#include "backend/CheckKernels.h"

namespace clang {
class Sema;
} // namespace clang

namespace rcc {

/// The rules that hold outside the signatures of kernels.
void checkDialect(clang::Sema &Sema, llvm::ArrayRef<clang::Decl *> Declarations,
                  llvm::ArrayRef<CheckedKernel> Kernels, const Pragmas &Found);

} // namespace rcc
