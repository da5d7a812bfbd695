// Entries.h: the `__kernel` functions through which the launcher runs a kernel of the dialect.
#pragma once

#include "backend/CheckKernels.h"
#include "backend/opencl/Unit.h"

namespace rcc::opencl {

/// Fills in `Described`. May throw Unsupported.
Piece writeEntries(Unit &File, const CheckedKernel &Checked, device::Kernel &Described);

} // namespace rcc::opencl
