// Roots.h: a loop or a recursion gives up the GC roots of the objects that it has done with.
#pragma once

#include "frontend/lower/Phi.h"

namespace rcc {

/// For the end of an iteration of `Loop`, whose variables have been conformed to `Carried`.
/// `Collected` has the results that an apply function has so far, which are in no variable.
void releaseRoots(Lowering &L, const Node &Loop, const std::map<Key, Phi> &Carried,
                  const std::optional<Value> &Collected);

/// For the end of `Call`, the body of a recursion without `<<-`, whose result has been bound.
void releaseRoots(Lowering &L, ir::Block &Call);

} // namespace rcc
