#pragma once

#include "backend/CheckKernels.h"
#include "backend/Compile.h"

namespace rcc {

/// Whether the file is written against R's API, and does not claim to be in the dialect.
bool isPlainC(clang::ASTContext &Context, const Pragmas &Found);

/// Describes every definition that is visible outside the file, in source order, and reports those
/// that R cannot use.
Exports collectExports(clang::ASTContext &Context, llvm::ArrayRef<clang::Decl *> Declarations,
                       llvm::ArrayRef<CheckedKernel> Kernels, const Pragmas &Found,
                       llvm::ArrayRef<ForeignTypes> Others);

} // namespace rcc
