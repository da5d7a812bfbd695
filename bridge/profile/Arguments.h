// Arguments.h: the promises that a frame starts with. For use inside callR().
#pragma once

#include "bridge/profile/CallFrame.h"

namespace rcc {

/// Forces the arguments for which that cannot be noticed. True if one is an object, whose methods
/// might look at the frame. If `StopsAtObject`, nothing is forced when there is one.
bool prepareArguments(const CompiledFunction &Code, const CallFrame &Call, bool StopsAtObject);

} // namespace rcc
