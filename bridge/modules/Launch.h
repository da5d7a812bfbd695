// Launch.h: a kernel or a reduction, launched from R.
//
// The grid is the shape of the inputs, so x, y and z are the row, the column and the slice.
#pragma once

#include "bridge/modules/Arguments.h"

namespace rcc::modules {

/// `Entry` is the kernel's rcc_expanded.
SEXP launchKernel(const RExport &Export, void *Entry, const Arguments &Given);

using Converter = void(void *Result, const void *Accumulator);

/// `Entry` is the reduction's rcc_reducer. `Convert` is null if it has no out-converter.
SEXP launchReduction(const RExport &Export, void *Entry, Converter *Convert,
                     const Arguments &Given);

} // namespace rcc::modules
