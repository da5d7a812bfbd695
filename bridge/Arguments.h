// Arguments.h: the promises that a frame starts with. For use inside callR().
#pragma once

#include "bridge/Session.h"

namespace rcc {

/// Forces the arguments for which that cannot be noticed. Returns the name of one whose methods
/// might look at the frame, or null. If `StopsAtObject`, nothing is forced when there is one.
const char *prepareArguments(const Compiled &Code, SEXP Frame, bool StopsAtObject);

} // namespace rcc
