#pragma once

#include "frontend/interface/Region.h"
#include "frontend/ir/IR.h"

namespace rcc {

/// Sets `Result.Source`, and tells each site where its loops are.
void printRegion(ir::Unit &Code, const RegionOptions &Options, Region &Result);

} // namespace rcc
