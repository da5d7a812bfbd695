// Joining.h: `c()` of values whose names are all known, so that those of the result are too.
#pragma once

#include "frontend/lower/Calls.h"

namespace rcc {

/// Absent if no part has names of its own, or if some are not known.
std::optional<Value> joinNamed(Lowering &L, llvm::ArrayRef<Actual> Parts);

/// The elements of a short vector with known names, or the fields of a record, as a record.
std::optional<Value> spreadOut(Lowering &L, const Value &V);

} // namespace rcc
