#include "metadata/ModuleWriter.h"

#include "llvm/Bitcode/BitcodeWriter.h"

namespace rcc {

std::string writeModule(const llvm::Module &Module, unsigned /*OptimizationLevel*/) {
  std::string Bytes;
  llvm::raw_string_ostream Out(Bytes);
  WriteBitcodeToFile(Module, Out);
  return Bytes;
}

} // namespace rcc
