// Text.h: lays out the C that the slicer writes.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace rcc::slicer {

/// `Function(Arguments...)`
std::string call(const std::string &Function, llvm::ArrayRef<std::string> Arguments);

class Text {
public:
  /// Every line starts with `Margin`.
  explicit Text(llvm::StringRef Margin = "") : Margin(Margin) {}

  /// A long line is broken after commas and before `&&`. Lines are indented between braces.
  void line(llvm::StringRef Code);
  /// Lines of the user's, which were indented by `OldMargin`, apart from the first.
  void quote(llvm::StringRef Code, llvm::StringRef OldMargin);
  /// It is written just as it is, and the line is not ended.
  void append(llvm::StringRef Code) { Written += Code; }

  const std::string &str() const { return Written; }

private:
  std::string Margin;
  std::string Written;
};

} // namespace rcc::slicer
