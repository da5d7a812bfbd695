// Location.h: where in a function's source a node is.
#pragma once

#include "bridge/code/Session.h"

namespace rcc {

/// For use inside callR(). A list of the `place`, which is the code of `At` if that is part of the
/// session's function and else that of `Anchor`, and of its `occurrence` among equal expressions,
/// from 1. It is 0 if neither is. `is_own` tells which. The R code works out the line.
SEXP locate(const Session &Owner, const Node *At, const Node *Anchor);

/// Raises the R error of class `rcc_unsupported`.
void signalUnsupported(const Session &Owner, const Refusal &Refused);
/// Signals the same as a condition of class `rcc_gap`, which is no error.
void signalGap(const Session &Owner, const Refusal &Refused);

} // namespace rcc
