// Registration.h: reads the tables that a library gives to R_registerRoutines().
#pragma once

#include "analysis/Analyze.h"
#include "analysis/Program.h"

namespace rcc::analysis {

/// Each row, and its function if one of the files defines it.
std::vector<std::pair<Registration, const Definition *>> findRegistrations(const Program &Whole);

} // namespace rcc::analysis
