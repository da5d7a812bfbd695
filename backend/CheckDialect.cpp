#include "backend/CheckDialect.h"

namespace rcc {

void checkDialect(clang::Sema & /*Sema*/, llvm::ArrayRef<clang::Decl *> /*Declarations*/,
                  llvm::ArrayRef<CheckedKernel> /*Kernels*/, const Pragmas & /*Found*/) {}

} // namespace rcc
