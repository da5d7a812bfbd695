// Reader.h: R's language objects as the front end's trees.
#pragma once

#include "bridge/RApi.h"
#include "frontend/syntax/Syntax.h"

namespace rcc {

/// The tree refers to `Formals` and `Body`, which must outlive it. Does not call into R.
std::unique_ptr<Node> readFunction(SEXP Formals, SEXP Body);

/// The body of a closure as it was written, also if jit() has wrapped it.
SEXP sourceBodyOf(SEXP Closure);

/// The text of a string vector that is one ASCII string and has no attributes; else null.
const char *plainText(SEXP Value);

/// RCC_UNBOUND for what is not NULL, logical, integer or double.
rcc_type typeOf(SEXP Value);
inline SEXPTYPE sexpTypeOf(rcc_index Type) {
  return Type == RCC_DOUBLE ? REALSXP : Type == RCC_INTEGER ? INTSXP : LGLSXP;
}
/// The names of a vector, or the dimnames of a matrix; null if it has other attributes as well.
SEXP labelsOf(SEXP Value);
/// The first element of such a vector, with any NA as the double NA.
double firstNumber(SEXP Vector);

inline SEXP sourceOf(const Node &N) { return static_cast<SEXP>(N.Source); }

} // namespace rcc
