// General.h: the general version of a function, which has R's own functions do every operation.
//
// It needs no compiler, so it can always run. For use inside callR(): any step may raise an R
// condition.
#pragma once

#include "bridge/profile/CallFrame.h"

namespace rcc {

/// Runs from `Start` and gives the function's value; or null if it has stopped at `Frame.Point`.
SEXP runGeneral(CallFrame &Frame, const Point &Start);

/// The value of an argument that a closure has been given as a promise.
SEXP evaluateArgument(CallFrame &Frame, const Node &Argument);

} // namespace rcc
