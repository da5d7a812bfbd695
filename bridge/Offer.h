// Offer.h: has R call the compiled form of a closure, in a call that R itself makes.
#pragma once

#include "bridge/RApi.h"

#include <vector>

namespace rcc {

/// The routines that rpkg/R/callees.R puts in front of such calls.
std::vector<R_ExternalMethodDef> offerExternals();

} // namespace rcc
