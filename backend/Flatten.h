#pragma once

#include "backend/CheckKernels.h"

namespace rcc {

/// Adds a flat adapter for each kernel and each visible function that needs one, and makes
/// launches pass grids and indirect uniforms by address.
void flatten(clang::ASTContext &Context, std::vector<clang::Decl *> &Declarations,
             llvm::MutableArrayRef<CheckedKernel> Kernels);

} // namespace rcc
