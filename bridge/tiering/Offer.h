// Offer.h: has R call the compiled form of a closure, in a call that R itself makes.
#pragma once

#include "bridge/r/RApi.h"

#include <vector>

namespace rcc {

/// Has the next lookup of `Name` in `Frame` find `Function`. It fails if the frame is locked, or
/// has that name already.
bool tryOffer(SEXP Name, SEXP Function, SEXP Frame);

/// An environment that lasts as long as the environment `Owner`, and is not saved with it.
SEXP transientOf(SEXP Owner);

/// The routines that rpkg/R/callees.R puts in front of such calls.
std::vector<R_ExternalMethodDef> offerExternals();

} // namespace rcc
