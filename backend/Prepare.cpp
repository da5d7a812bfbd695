#include "backend/Prepare.h"

namespace rcc {

void prepareForCodeGen(clang::Sema & /*Sema*/, std::vector<clang::Decl *> & /*Declarations*/,
                       std::vector<CheckedKernel> & /*Kernels*/) {}

} // namespace rcc
