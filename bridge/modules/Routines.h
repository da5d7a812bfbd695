// Routines.h: calls a module's function that takes and returns R objects, as .Call would.
#pragma once

#include "bridge/r/RApi.h"
#include "reflection/Interface.h"
#include "rt_headers/rcc_launch.h"

namespace rcc::modules {

/// See backend/CallThunks.h.
using CallThunk = void(const rcc_cell *Cells);

/// The arguments must be protected. The result is not.
SEXP callRoutine(const RExport &Export, void *Thunk, llvm::ArrayRef<SEXP> Given);

} // namespace rcc::modules
