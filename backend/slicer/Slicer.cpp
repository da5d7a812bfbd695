#include "backend/slicer/Slicer.h"

namespace rcc {

std::optional<std::string> sliceLoops(clang::ASTContext & /*Context*/,
                                      llvm::ArrayRef<clang::Decl *> /*Declarations*/,
                                      llvm::ArrayRef<CheckedKernel> /*Kernels*/,
                                      const Pragmas & /*Found*/, const SliceOptions & /*Options*/) {
  return std::nullopt;
}

} // namespace rcc
