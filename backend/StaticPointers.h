// StaticPointers.h: which pointers may lead to a variable with static storage.
//
//   static void bump(int *count) { *count += 1; }      // `*count` may be in `seen`
//   ... int *p = &seen; bump(p); ...
//
// What such a variable points to counts as part of it. The order of statements and the caller of a
// function are ignored, and a local variable is one with all that it leads to. So an answer may be
// "yes" in vain.
#pragma once

#include "backend/CheckKernels.h"

#include "clang/AST/Expr.h"

namespace rcc {

class StaticPointers {
public:
  explicit StaticPointers(llvm::ArrayRef<CheckedKernel> Kernels) : Kernels(Kernels) {}

  /// Follows pointers through the assignments, calls, launches and returns of `Functions`.
  void trace(llvm::ArrayRef<const clang::FunctionDecl *> Functions);
  /// Takes over what `Other` knows about `Parameter`.
  void adopt(const clang::ParmVarDecl &Parameter, const StaticPointers &Other);

  // Each of these is null if there is none.
  /// The variable that the lvalue `Place` may be a part of.
  const clang::VarDecl *ownerOf(const clang::Expr &Place) const;
  /// The variable that `Value`, or a pointer in it, may point into.
  const clang::VarDecl *targetOf(const clang::Expr &Value) const;

private:
  void visit(const clang::Stmt &Statement, const clang::FunctionDecl &Inside);
  void visitCall(const clang::CallExpr &Call);
  void note(const clang::Decl *Holder, const clang::Expr *Value);
  const clang::VarDecl *heldBy(const clang::Expr &Place) const;

  llvm::ArrayRef<CheckedKernel> Kernels;
  /// For local variables and parameters, and for the results of functions.
  llvm::DenseMap<const clang::Decl *, const clang::VarDecl *> Targets;
};

/// Whether the lvalue `Place` is reached through a pointer.
bool isIndirect(const clang::Expr &Place);

} // namespace rcc
