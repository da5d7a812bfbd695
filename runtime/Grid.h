#pragma once

#include "rt_headers/rcc_grid.h"

#include <optional>

namespace rcc {

/// How many elements the grid's range has, if it is valid.
std::optional<rcc_index> countElements(const rcc_grid &Grid);

} // namespace rcc
