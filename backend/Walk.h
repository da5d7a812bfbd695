// Walk.h: visits all that a declaration holds, the sizes inside its types included.
#pragma once

#include "clang/AST/Expr.h"

namespace rcc {

/// Each is optional, and is called for a node before it is for the node's parts.
struct Walker {
  llvm::function_ref<void(clang::Stmt &)> OnStatement;
  llvm::function_ref<void(clang::Decl &)> OnDeclaration;
  llvm::function_ref<void(clang::Expr &)> OnArraySize; ///< Of a variable-length array.
};

void walk(clang::Decl &Root, const Walker &Callbacks);

/// The functions among `Declarations` that have a body and are not the implicit headers'.
llvm::SmallVector<clang::FunctionDecl *>
definedFunctions(llvm::ArrayRef<clang::Decl *> Declarations);

} // namespace rcc
