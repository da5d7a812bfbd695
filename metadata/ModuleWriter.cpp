#include "metadata/ModuleWriter.h"

#include "metadata/Exports.h"
#include "metadata/Wrapper.h"

#include "llvm/Bitcode/BitcodeWriter.h"

#include <cstring>

namespace rcc {

std::string writeModule(const llvm::Module &Module, unsigned OptimizationLevel) {
  std::string File(sizeof(Wrapper), '\0');
  llvm::raw_string_ostream Out(File);
  WriteBitcodeToFile(Module, Out);

  Wrapper Header{};
  Header.Magic = Wrapper::LLVMMagic;
  Header.Offset = sizeof Header;
  Header.Size = File.size() - sizeof Header;
  Header.Tag = Wrapper::RccTag;
  Header.Format = MetadataVersion;
  Header.OptimizationLevel = OptimizationLevel;
  std::memcpy(File.data(), &Header, sizeof Header);
  Header.Checksum = checksumOf(File);
  std::memcpy(File.data(), &Header, sizeof Header);
  return File;
}

} // namespace rcc
