// MatrixProduct.h: the routines through which compiled code reaches R's BLAS and LAPACK.
#pragma once

#include "runtime/Loader.h"

namespace rcc {

std::vector<HostSymbol> matrixSymbols();

} // namespace rcc
