// Complex.h: the routines of rt_headers/rcc_complex.h.
#pragma once

#include "runtime/Loader.h"

namespace rcc {

std::vector<HostSymbol> complexSymbols();

} // namespace rcc
