#pragma once

#include "runtime/Loader.h"

namespace rcc {

/// What rt_headers/ declares and this folder defines.
std::vector<HostSymbol> dialectSymbols();

} // namespace rcc
