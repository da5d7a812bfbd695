// Resume.h: has R finish a statement that a fast version has begun. For use inside callR().
#pragma once

#include "bridge/profile/CallFrame.h"

namespace rcc {

/// Evaluates `Expression` with the frame's operands in their places, and forgets those.
SEXP finishExpression(CallFrame &Frame, const Node &Expression);

} // namespace rcc
