#pragma once

#include "backend/CheckKernels.h"

namespace clang {
class Sema;
} // namespace clang

namespace rcc {

/// Rewrites checked declarations for code generation, and may add some.
void prepareForCodeGen(clang::Sema &Sema, std::vector<clang::Decl *> &Declarations,
                       std::vector<CheckedKernel> &Kernels);

} // namespace rcc
