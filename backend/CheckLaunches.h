#pragma once

#include "backend/CheckKernels.h"

namespace clang {
class CallExpr;
class Expr;
class Sema;
} // namespace clang

namespace rcc {

/// The call behind an rcc_foreach or an rcc_reduce, or null if `Statement` is something else.
clang::CallExpr *asLaunch(clang::Stmt &Statement);

/// What `Call` launches. Null if it is no launch, or names none of `Kernels`.
const CheckedKernel *kernelOf(const clang::CallExpr &Call, llvm::ArrayRef<CheckedKernel> Kernels);

// The arguments of a launch that has been checked.
/// The output or the result. Null if the kernel has none.
const clang::Expr *outputArgument(const clang::CallExpr &Launch, const CheckedKernel &Kernel);
/// One for each input and uniform.
llvm::ArrayRef<const clang::Expr *> elementArguments(const clang::CallExpr &Launch,
                                                     const CheckedKernel &Kernel);

/// Checks every rcc_foreach and rcc_reduce against its kernel, and converts its arguments to the
/// types that the kernel takes.
void checkLaunches(clang::Sema &Sema, llvm::ArrayRef<clang::Decl *> Declarations,
                   llvm::ArrayRef<CheckedKernel> Kernels, const Pragmas &Found);

} // namespace rcc
