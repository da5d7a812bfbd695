// BlasTrial.h: finds out how R's BLAS adds the terms of a product.
#pragma once

#include "frontend/syntax/Host.h"

namespace rcc {

/// Each shape is tried only once.
TermOrder termOrderOfBlas(const ProductShape &Product);

} // namespace rcc
