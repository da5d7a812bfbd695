// ListReasons.h: the table of reasons, for R.
#pragma once

#include "bridge/r/RApi.h"

namespace rcc {

/// A character matrix with a column for each reason: its id, message and remedy.
SEXP listReasons();

} // namespace rcc
