// Numerics.h: the arithmetic of rt_headers/ that is too large to inline.
#pragma once

#include "runtime/Loader.h"

namespace rcc {

std::vector<HostSymbol> numericSymbols();

} // namespace rcc
