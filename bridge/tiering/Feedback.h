// Feedback.h: passes on what native code has learnt of a function to the callers that inline it.
#pragma once

#include "bridge/tiering/Body.h"

namespace rcc {

/// Gives `Code`, which is of `Caller`, the type profiles and the failed speculations of the twins
/// that its byte code has called.
void learnFromCallees(CompiledFunction &Code, const Body &Caller);

} // namespace rcc
