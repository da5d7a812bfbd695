// MachineCode.cpp: the bytes are a run of fields, each written as `length:text`. The records travel
// as they always do, in the metadata of a module, which here has no code.
#include "runtime/MachineCode.h"

#include "metadata/ModuleReader.h"
#include "metadata/ModuleWriter.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace rcc {
namespace {

std::string pack(ArrayRef<std::string> Fields) {
  std::string Bytes;
  for (const std::string &Field : Fields)
    Bytes += std::to_string(Field.size()) + ":" + Field;
  return Bytes;
}

std::vector<std::string> unpack(StringRef Bytes) {
  std::vector<std::string> Fields;
  for (std::size_t Size = 0; !Bytes.consumeInteger(10, Size) && Bytes.consume_front(":");
       Bytes = Bytes.substr(Size))
    Fields.push_back(Bytes.take_front(Size).str());
  return Fields;
}

} // namespace

std::string MachineCode::toBytes() const {
  LLVMContext Context;
  Module Empty("", Context);
  writeExports(Records, Empty);
  std::vector<std::string> Lines;
  for (unsigned Line : VectorLines)
    Lines.push_back(std::to_string(Line)); // NOLINT(performance-inefficient-vector-operation)
  return pack({writeModule(Empty, 0), Object, pack(Defined), pack(Imports), pack(Lines)});
}

std::optional<MachineCode> MachineCode::fromBytes(StringRef Bytes) {
  std::vector<std::string> Fields = unpack(Bytes);
  if (Fields.size() != 5)
    return std::nullopt;
  LLVMContext Context;
  std::optional<ParsedModule> Empty = expectedToOptional(readModule({Fields[0], ""}, Context));
  if (!Empty)
    return std::nullopt;
  MachineCode Code{std::move(Empty->Records), std::move(Fields[1]), unpack(Fields[2]),
                   unpack(Fields[3])};
  for (const std::string &Text : unpack(Fields[4]))
    if (unsigned Line = 0; to_integer(Text, Line))
      Code.VectorLines.insert(Line);
  return Code;
}

} // namespace rcc
