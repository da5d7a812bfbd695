#pragma once

#include "clang/AST/Decl.h"

namespace rcc {

/// Rewrites the functions that use handles so that they count references, and adds the helpers
/// that they call and the module's finalizer. checkHandles() must have found no fault.
void countReferences(clang::ASTContext &Context, std::vector<clang::Decl *> &Declarations);

} // namespace rcc
