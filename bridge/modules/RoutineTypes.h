// RoutineTypes.h: the routine behind routine_types().
#pragma once

#include "bridge/r/RApi.h"

namespace rcc {

/// A list of `diagnostics` and of each of the report's tables, as a list of columns.
SEXP routineTypes(SEXP Paths, SEXP Flags, SEXP Libraries);

} // namespace rcc
