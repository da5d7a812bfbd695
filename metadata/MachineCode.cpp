// MachineCode.cpp: the records travel as they always do, in the metadata of a module, which here
// has no code. This build of rcc wrote it, so it is read without the precautions of readModule().
#include "metadata/MachineCode.h"

#include "metadata/ModuleWriter.h"
#include "support/Fields.h"

#include "llvm/Bitcode/BitcodeReader.h"

using namespace llvm;

namespace rcc {

std::string MachineCode::toBytes() const {
  LLVMContext Context;
  Module Empty("", Context);
  writeExports(Records, Empty);
  std::string Lines;
  for (unsigned Line : VectorLines)
    Lines += pack(std::to_string(Line));
  return pack({writeModule(Empty, 0), Object, pack(Defined), pack(Imports), pack(ImportedAt),
               RoutineFindings, Lines});
}

std::optional<MachineCode> MachineCode::fromBytes(StringRef Bytes) {
  FieldReader Fields(Bytes);
  LLVMContext Context;
  const std::string Bitcode = Fields.text().str();
  const auto Empty = expectedToOptional(parseBitcodeFile({Bitcode, ""}, Context));
  std::optional<Exports> Records = Empty ? expectedToOptional(readExports(**Empty)) : std::nullopt;
  if (!Records)
    return std::nullopt;
  MachineCode Code{.Records = std::move(*Records),
                   .Object = Fields.text().str(),
                   .Defined = Fields.list(),
                   .Imports = Fields.list(),
                   .ImportedAt = Fields.list(),
                   .RoutineFindings = Fields.text().str()};
  for (FieldReader Lines(Fields.text()); Lines.hasField();)
    Code.VectorLines.insert(Lines.number());
  return Code;
}

} // namespace rcc
