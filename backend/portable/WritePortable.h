// WritePortable.h: a checked region as ordinary C, which needs only rt_headers/rcc_package.h.
#pragma once

#include "backend/CheckKernels.h"

namespace rcc {

/// The file must be the front end's, for `RegionOptions::IsPortable`. The functions that it exports
/// become static, and take their task first.
std::string writePortable(clang::ASTContext &Context, llvm::ArrayRef<clang::Decl *> Declarations,
                          llvm::ArrayRef<CheckedKernel> Kernels, const Exports &Records);

} // namespace rcc
