#include "metadata/ModuleReader.h"

#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;

namespace rcc {

Expected<ParsedModule> readModule(MemoryBufferRef Bitcode, LLVMContext &Context) {
  if (identify_magic(Bitcode.getBuffer()) != file_magic::bitcode)
    return createStringError("not a bitcode file");
  Expected<std::unique_ptr<Module>> Parsed = parseBitcodeFile(Bitcode, Context);
  if (!Parsed)
    return createStringError("damaged module: " + toString(Parsed.takeError()));
  Expected<Exports> Records = readExports(**Parsed);
  if (!Records)
    return Records.takeError();
  if (verifyModule(**Parsed))
    return createStringError("damaged module: its IR is not valid");
  return ParsedModule{std::move(*Parsed), std::move(*Records)};
}

} // namespace rcc
