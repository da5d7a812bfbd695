#pragma once

#include "backend/Kernel.h"

#include "clang/AST/Decl.h"

namespace rcc {

struct CheckedKernel {
  Kernel Shape;
  /// The per-element function, then a reduction's other parts.
  std::vector<const clang::FunctionDecl *> Functions;
  /// The parameters that `Shape.Roles` describes.
  llvm::ArrayRef<clang::ParmVarDecl *> Parameters;
  clang::QualType Result;
  clang::QualType AccumulatorType;
};

/// Finds the file's foreach kernels and resolves its reduce pragmas. Broken rules are reported.
std::vector<CheckedKernel> checkKernels(clang::ASTContext &Context,
                                        llvm::ArrayRef<clang::Decl *> Declarations,
                                        const Pragmas &Found);

} // namespace rcc
