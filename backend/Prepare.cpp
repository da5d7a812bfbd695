#include "backend/Prepare.h"

#include "backend/CountReferences.h"
#include "backend/Flatten.h"

namespace rcc {

void prepareForCodeGen(clang::ASTContext &Context, std::vector<clang::Decl *> &Declarations,
                       std::vector<CheckedKernel> &Kernels) {
  countReferences(Context, Declarations);
  flatten(Context, Declarations, Kernels); // Second: its code only hands values on.
}

} // namespace rcc
