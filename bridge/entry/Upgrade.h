// Upgrade.h: the routines that the body of a function saved in formats 1 to 5 calls.
#pragma once

#include "bridge/r/RApi.h"

#include <vector>

namespace rcc {

std::vector<R_ExternalMethodDef> upgradeExternals();

} // namespace rcc
