// Numerals.h: whole numbers as text, for row names and levels. What these give is not protected.
#pragma once

#include "bridge/r/RApi.h"

namespace rcc::classes {

/// "7", or for a number that has come before, "7.1", "7.2" and so on.
SEXP numeral(int Number, int Earlier = 0);

/// `as.character()` of a vector without attributes, which must be protected.
SEXP asText(SEXP Vector);

} // namespace rcc::classes
