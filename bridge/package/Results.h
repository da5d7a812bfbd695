// Results.h: the C that makes R's value from what a portable region has left in its slots.
#pragma once

#include "frontend/interface/Region.h"

namespace rcc::package {

/// Defines `PREFIXresult`, as an `rcc_version` has it. Absent if a value cannot be made so.
std::optional<std::string> writeResults(const Region &Plan, const std::string &Prefix);

/// The name in C.
std::string_view spell(rcc_type Type);

} // namespace rcc::package
