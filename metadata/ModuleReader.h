// ModuleReader.h: the bytes of a `.bc` file in, a verified module and its exports out.
#pragma once

#include "metadata/Exports.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <memory>

namespace rcc {

struct ParsedModule {
  std::unique_ptr<llvm::Module> Module;
  Exports Records;
  unsigned OptimizationLevel = 3; ///< What the module was compiled with.
};

/// Format 1 has no checksum, and LLVM can crash on damaged bitcode: read files in runIsolated().
llvm::Expected<ParsedModule> readModule(llvm::MemoryBufferRef File, llvm::LLVMContext &Context);

} // namespace rcc
