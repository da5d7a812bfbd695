// GeneralRules.h: R's rules for variables and control flow, for the general version. For use inside
// callR().
#pragma once

#include "bridge/profile/CallFrame.h"

namespace rcc {

/// Has R evaluate `N` as it was written.
SEXP evaluateInR(CallFrame &Frame, const Node &N);
/// Whether the variable is a missing argument, which makes an empty subscript.
bool isMissing(const CallFrame &Frame, const Node &Variable);
/// Gives `Value`.
SEXP assign(CallFrame &Frame, const Node &Assignment, SEXP Value);
/// Raises stopifnot()'s error unless `Value`, its argument at `Position`, is all TRUE.
void checkClaim(const CallFrame &Frame, const Node &Call, int Position, SEXP Value);

/// As `if` takes it.
bool isTrue(SEXP Condition);
/// An operand of `&&` or `||` as a logical; `Position` is 0 or 1.
int truthOf(const Node &Call, int Position, SEXP Operand);
/// The position of the argument that switch() evaluates, or 0.
int armOf(const Node &Switch, SEXP Selector);

void beginLoop(CallFrame &Frame, const Node &Loop, SEXP Sequence);
/// Assigns the next element to the variable of a `for` loop. False if there is none.
bool advanceLoop(CallFrame &Frame, const Node &Loop);

} // namespace rcc
