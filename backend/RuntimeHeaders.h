// RuntimeHeaders.h: the text of rt_headers/, which the compiler carries inside itself.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace rcc {

struct EmbeddedHeader {
  llvm::StringLiteral Name;
  llvm::StringLiteral Text;
};

llvm::ArrayRef<EmbeddedHeader> runtimeHeaders();

/// rcc_package.h as one file, with the text of each of our headers where it is first included.
std::string packageRuntime();

} // namespace rcc
