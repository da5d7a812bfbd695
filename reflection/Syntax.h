// Syntax.h: writes any text into an R file so that it stays text.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace rcc {

bool isReserved(llvm::StringRef Name);

/// In backticks if R needs them.
std::string asName(llvm::StringRef Name);
std::string asString(llvm::StringRef Text);

/// Valid UTF-8 without control characters or trailing blanks, split at every kind of line end.
std::vector<std::string> asCommentLines(llvm::StringRef Text);

/// One line for a roxygen block that has Markdown off: it holds no tag and no Rd markup.
std::string asRoxygen(llvm::StringRef Line);

} // namespace rcc
