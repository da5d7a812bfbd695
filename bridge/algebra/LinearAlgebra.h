// LinearAlgebra.h: the routines of rt_headers/rcc_routines.h that call R's LAPACK.
#pragma once

#include "runtime/Loader.h"

namespace rcc {

std::vector<HostSymbol> linearAlgebraSymbols();

} // namespace rcc
