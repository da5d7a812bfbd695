// ByteCode.h: byte code that does one thing and shows another. For use inside callR().
//
// R takes the calls that it shows from the constants of its byte code: in conditions, sys.call(),
// substitute() and body(). So rewritten code is compiled, and the original calls are then put in
// the place of the rewritten ones.
//
// That the constants are a list in the code's CDR, with the expression first, is the one thing
// that rcc knows of byte code. The package tests it when it loads.
#pragma once

#include "bridge/r/RApi.h"

#include "llvm/ADT/DenseMap.h"

namespace rcc {

inline bool isByteCode(SEXP Code) { return TYPEOF(Code) == BCODESXP; }

/// A list; or NULL, if this R keeps them elsewhere.
SEXP constantsOf(SEXP ByteCode);

/// The code of the promise that `ByteCode`, a call with one argument, makes. It leaves its function
/// by a jump when it meets `return()`.
SEXP promiseIn(SEXP ByteCode);

/// Changes byte code, or calls, in place. Nothing is looked for inside a replacement.
void replaceConstants(SEXP Code, const llvm::DenseMap<SEXP, SEXP> &Replacements);

} // namespace rcc
