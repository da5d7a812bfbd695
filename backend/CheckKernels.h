#pragma once

#include "backend/Kernel.h"

#include "clang/AST/Decl.h"

namespace rcc {

struct CheckedKernel {
  Kernel Shape;
  /// The per-element function, then a reduction's other parts, and in the end any adapter.
  std::vector<const clang::FunctionDecl *> Functions;
  /// The parameters that `Shape.Roles` describes.
  llvm::ArrayRef<clang::ParmVarDecl *> Parameters;
  clang::QualType Result;
  clang::QualType AccumulatorType;
};

/// What a parameter would be to a kernel.
Role roleOf(const clang::ParmVarDecl &Parameter);

/// Finds the file's foreach kernels and resolves its reduce pragmas. Broken rules are reported.
std::vector<CheckedKernel> checkKernels(clang::ASTContext &Context,
                                        llvm::ArrayRef<clang::Decl *> Declarations,
                                        const Pragmas &Found);

/// The function that each clause names, by `ReducePart`, or null if there is none so far.
llvm::SmallVector<clang::FunctionDecl *> partsNamedBy(const clang::ASTContext &Context,
                                                      const ReducePragma &Pragma);

/// Keeps Clang from calling a reduction's functions unused. It decides that as the file ends, so
/// this is called after each declaration.
void markPartsUsed(const clang::ASTContext &Context, const Pragmas &Found);

} // namespace rcc
