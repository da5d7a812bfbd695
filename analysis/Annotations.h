// Annotations.h: attributes with which a front end may keep, in the IR, what C's types said.
// Without them, the analysis goes by how each value is used.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace rcc::analysis {

/// On the result and the parameters of a definition: `ObjectType`, or the type as C spells it.
constexpr llvm::StringLiteral TypeAttribute = "rcc.type";
constexpr llvm::StringLiteral ObjectType = "SEXP";
/// On a definition: the line that it starts on.
constexpr llvm::StringLiteral LineAttribute = "rcc.line";
/// On a parameter of a declaration: it points to `const` numbers.
constexpr llvm::StringLiteral ReadsAttribute = "rcc.reads";

} // namespace rcc::analysis
