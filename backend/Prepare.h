#pragma once

#include "backend/CheckKernels.h"

namespace rcc {

/// Rewrites checked declarations for code generation, and may add some.
void prepareForCodeGen(clang::ASTContext &Context, std::vector<clang::Decl *> &Declarations,
                       std::vector<CheckedKernel> &Kernels);

} // namespace rcc
