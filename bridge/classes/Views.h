// Views.h: R vectors that read memory of compiled code's, in the place of a copy. For use inside
// callR().
//
//   for (i in 1:n) { d$x[i] <- i; row <- d[i, ] }    # `[` needs one element of the column `x`
//
// A view is good only until compiled code goes on. So only a fast path is given one, and its result
// must be checked.
#pragma once

#include "bridge/r/RApi.h"

namespace rcc::classes {

/// Null for a type that has no views.
SEXP makeView(SEXPTYPE Type, const void *Elements, R_xlen_t Length);

/// Whether it is a view, or has one among its items and attributes.
bool holdsView(SEXP Value);

} // namespace rcc::classes
