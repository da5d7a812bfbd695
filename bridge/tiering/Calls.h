// Calls.h: the two ways from R into compiled code: a whole call, and a region of a frame.
#pragma once

#include "bridge/tiering/Activation.h"

namespace rcc {

/// Runs `Code`, whose arguments R has matched in `Environment`. Returns its value, unprotected, and
/// sets `Owner.WasVisible`. Returns null if the interpreter is to run the body; nothing that R
/// could notice has then happened.
SEXP runCall(Session &Owner, SEXP Code, SEXP Environment);

/// Runs the region with the number `Number`. `Path` holds the subscripts that lead to its statement
/// from the body of the function.
Activation::Outcome runRegion(Session &Owner, int Number, llvm::ArrayRef<int> Path,
                              SEXP Environment, SEXP &Result);

/// Signals `rcc_unsupported` if the session is strict.
void refuse(Session &Owner, const Refusal &Why);

} // namespace rcc
