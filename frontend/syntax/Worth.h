// Worth.h: tells from the code alone where compiling would not pay.
#pragma once

#include "frontend/syntax/Program.h"

namespace rcc {

/// Why R should run this statement of an open program itself.
std::optional<Refusal> whyNotRegion(const Node &Statement);

/// Why R should run this function itself, and enter its loops as regions.
std::optional<Refusal> whyNotWhole(const Function &Code);

} // namespace rcc
