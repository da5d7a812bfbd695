// Slicer.h: turns the independent loops of plain C into kernels. See docs/slicer.md.
#pragma once

#include "backend/CheckKernels.h"
#include "backend/Compile.h"

namespace rcc {

/// The text of the file with its independent loops as kernels, if it has any. Remarks say what
/// was done with each loop.
std::optional<std::string> sliceLoops(clang::ASTContext &Context,
                                      llvm::ArrayRef<clang::Decl *> Declarations,
                                      llvm::ArrayRef<CheckedKernel> Kernels, const Pragmas &Found,
                                      const SliceOptions &Options);

} // namespace rcc
