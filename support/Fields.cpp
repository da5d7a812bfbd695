#include "support/Fields.h"

using namespace llvm;

namespace rcc {

std::string pack(ArrayRef<std::string> Fields) {
  std::string Bytes;
  for (const std::string &Field : Fields)
    Bytes.append(std::to_string(Field.size())).append(":").append(Field);
  return Bytes;
}

std::optional<StringRef> FieldReader::peek() const {
  StringRef Bytes = Rest;
  std::size_t Size = 0;
  if (Bytes.consumeInteger(10, Size) || !Bytes.consume_front(":") || Size > Bytes.size())
    return std::nullopt;
  return Bytes.take_front(Size);
}

StringRef FieldReader::text() {
  const std::optional<StringRef> Field = peek();
  if (!Field)
    return "";
  Rest = Rest.drop_front(Field->end() - Rest.begin());
  return *Field;
}

std::int64_t FieldReader::number() {
  std::int64_t Number = 0;
  return text().getAsInteger(10, Number) ? 0 : Number;
}

std::vector<std::string> FieldReader::list() {
  std::vector<std::string> Items;
  for (FieldReader Inner(text()); Inner.hasField();)
    Items.push_back(Inner.text().str());
  return Items;
}

} // namespace rcc
