// Arguments.h: the promises that a frame starts with. For use inside callR().
#pragma once

#include "bridge/code/Session.h"

namespace rcc {

/// Forces the arguments for which that cannot be noticed. Returns the name of one whose methods
/// might look at the frame, or null. If `StopsAtObject`, nothing is forced when there is one.
const char *prepareArguments(const CompiledFunction &Code, SEXP Frame, bool StopsAtObject);

} // namespace rcc
