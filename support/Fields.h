// Fields.h: a list of strings as one string, for the disk cache and the compiler's process.
//
//   {"ab", "", "c"}        2:ab0:1:c
//
// A field may hold any bytes, and so another list.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace rcc {

std::string pack(llvm::ArrayRef<std::string> Fields);

/// Reads what pack() wrote, from the front. Past the last whole field, there are only empty ones.
class FieldReader {
public:
  explicit FieldReader(llvm::StringRef Bytes) : Rest(Bytes) {}

  bool hasField() const { return peek().has_value(); }
  llvm::StringRef text();
  /// Of a field that std::to_string() made.
  std::int64_t number();
  /// Of a field that pack() made.
  std::vector<std::string> list();

private:
  std::optional<llvm::StringRef> peek() const;

  llvm::StringRef Rest;
};

} // namespace rcc
