#pragma once

#include "pragmas/Pragmas.h"

#include "llvm/ADT/ArrayRef.h"

namespace clang {
class Decl;
} // namespace clang

namespace rcc {

/// The rules that hold outside the signatures of kernels.
void checkDialect(llvm::ArrayRef<clang::Decl *> Declarations, const Pragmas &Found);

} // namespace rcc
