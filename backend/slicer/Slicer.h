#pragma once

#include "backend/CheckKernels.h"
#include "backend/Compile.h"

namespace rcc {

/// The text of the file with its independent loops as kernels, if it has any.
std::optional<std::string> sliceLoops(clang::ASTContext &Context,
                                      llvm::ArrayRef<clang::Decl *> Declarations,
                                      llvm::ArrayRef<CheckedKernel> Kernels, const Pragmas &Found,
                                      const SliceOptions &Options);

} // namespace rcc
