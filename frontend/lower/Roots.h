// Roots.h: a loop gives up the GC roots of the objects that its iterations have done with.
#pragma once

#include "frontend/lower/Phi.h"

namespace rcc {

/// For the end of an iteration of `Loop`, whose variables have been conformed to `Carried`.
void releaseRoots(Lowering &L, const Node &Loop, const std::map<Key, Phi> &Carried);

} // namespace rcc
