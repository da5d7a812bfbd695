// Extent.h: a glance at a site's inputs, to tell whether it might be plainly long before it has
// been timed. If so, the front end can tell better. For use inside callR().
#pragma once

#include "bridge/tiering/Site.h"

namespace rcc {

/// True if a length or a number that `Caller` can see in `Frame` is large, and far larger than any
/// before. An argument that has not been evaluated may be, the first time.
bool hasNewLargeInput(Site &Caller, SEXP Frame);

} // namespace rcc
