// Shortcut.h: repeats the latest call of a small function, without the cost of an Activation.
#pragma once

#include "bridge/code/Session.h"

namespace rcc {

/// Gives the call's value; or null, if it has done nothing that R could notice. R may jump out of
/// it, so it needs no callR().
SEXP repeatLatestCall(Session &Owner, SEXP Environment);

} // namespace rcc
