#pragma once

#include "llvm/IR/Module.h"

namespace rcc {

/// The contents of a `.bc` file.
std::string writeModule(const llvm::Module &Module, unsigned OptimizationLevel);

} // namespace rcc
