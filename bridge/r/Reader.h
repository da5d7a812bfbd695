// Reader.h: R's language objects as the front end's trees.
#pragma once

#include "bridge/r/RApi.h"
#include "frontend/syntax/Syntax.h"

#include "llvm/ADT/StringRef.h"

namespace rcc {

/// The limit on a function's size that `Body` is past, if any. No part of such a body is compiled.
Reason whyTooLarge(SEXP Body);

/// The tree refers to `Formals` and `Body`, which must outlive it. Does not call into R.
std::unique_ptr<Node> readFunction(SEXP Formals, SEXP Body);
std::vector<Argument> readArgumentsOf(SEXP Call);
/// The same, after what stands for the function.
std::vector<Argument> readPartsOf(SEXP Call);

/// The bytes of one of R's strings.
inline llvm::StringRef textOf(SEXP String) {
  return {CHAR(String), static_cast<std::size_t>(LENGTH(String))};
}
/// The text of a string vector that is one ASCII string and has no attributes; else null.
const char *plainText(SEXP Value);

/// RCC_UNBOUND for what is not NULL, logical, integer or double.
rcc_type typeOf(SEXP Value);
/// The same for every atomic type.
rcc_type atomicTypeOf(SEXP Value);
SEXPTYPE sexpTypeOf(rcc_index Type);
/// The names of a vector, or the dimnames of an array; null if it has attributes other than those,
/// its dimensions and, if `MayHaveOthers`, any that a subscript would drop.
SEXP labelsOf(SEXP Value, bool MayHaveOthers = false);
/// Whether it has no attributes but its dimensions and, unless it is empty, plain names, or labels
/// for its rows or its columns.
bool hasPlainLabels(SEXP Value, bool MayHaveOthers = false);

/// The first element of a logical, integer or double vector, with any NA as the double NA.
double firstNumber(SEXP Vector);

inline SEXP sourceOf(const Node &N) { return static_cast<SEXP>(N.Source); }

} // namespace rcc
