// GeneralCalls.h: how the general version calls functions. For use inside callR().
#pragma once

#include "bridge/profile/CallFrame.h"

namespace rcc {

std::vector<R_ExternalMethodDef> generalExternals();

/// The first argument of one of our `.External2` calls, which follows the routine.
CompiledFunction &compiledOf(SEXP Arguments);

/// Whether the name in a call of a builtin still means that builtin.
bool isStillBuiltin(const CallFrame &Frame, const Node &Call);
/// Evaluates a call of our own, and then empties it, so that its values do not look shared.
SEXP evaluateOnce(SEXP Call, SEXP Environment);
/// A call whose arguments are promises.
SEXP callLazily(CallFrame &Frame, const Node &N);
/// A declared callback. `IsResult` says that its visibility matters.
SEXP callDeclared(CallFrame &Frame, const Node &N, bool IsResult);

/// Has R do an assignment such as `x[i] <- Value`.
void replace(CallFrame &Frame, const Node &Assignment, SEXP Value);

} // namespace rcc
