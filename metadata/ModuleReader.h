// ModuleReader.h: bitcode in, a verified module and its exports out.
#pragma once

#include "metadata/Exports.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <memory>

namespace rcc {

struct ParsedModule {
  std::unique_ptr<llvm::Module> Module;
  Exports Records;
};

llvm::Expected<ParsedModule> readModule(llvm::MemoryBufferRef Bitcode, llvm::LLVMContext &Context);

} // namespace rcc
