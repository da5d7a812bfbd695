// Dispatch.h: the way into a function from jit(), and the hooks of its sites.
#pragma once

#include "bridge/tiering/Stub.h"

namespace rcc {

/// Runs a call whose arguments R has matched in `Frame`. Its value has the right visibility.
SEXP runFunction(Entry &Function, SEXP Frame);

/// Runs a whole loop. That of `for` is given its sequence.
SEXP runLoop(SEXP Call, SEXP Operator, SEXP Arguments, SEXP Environment);
SEXP runApply(SEXP Call, SEXP Operator, SEXP Arguments, SEXP Environment);
/// Evaluates the call of a declared callback, and checks its value.
SEXP checkCallback(SEXP Call, SEXP Operator, SEXP Arguments, SEXP Environment);
SEXP leaveFunction(SEXP Call, SEXP Operator, SEXP Arguments, SEXP Environment);

} // namespace rcc
