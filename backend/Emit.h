#pragma once

#include "backend/Compile.h"

#include "llvm/Support/Error.h"

namespace llvm {
class Module;
} // namespace llvm

namespace rcc {

/// Runs the pass stages that `Options.Output` needs, and writes the result to `Output`.
llvm::Error optimizeAndEmit(llvm::Module &Module, const CompileOptions &Options,
                            std::string &Output);

} // namespace rcc
