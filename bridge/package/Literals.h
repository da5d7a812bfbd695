// Literals.h: users' text as C.
#pragma once

#include "bridge/r/RApi.h"

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace rcc::package {

/// It is ASCII, and has no trigraph.
std::string literalOf(llvm::StringRef Text);

/// One for each element of a character vector, in UTF-8. NA is `NULL`.
std::vector<std::string> literalsOf(SEXP Strings);

} // namespace rcc::package
