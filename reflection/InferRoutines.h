// InferRoutines.h: what a module's routines in the style of .Call take and return.
//
// No module stores this. It is worked out from the module's IR, so an old module gains from a
// better analysis, and a module without routines pays nothing.
#pragma once

#include "reflection/Interface.h"

namespace rcc {

/// What applyFindings() takes, for the routines of `Interface`, which is that of the module
/// `Bitcode`. Those for which the analysis fails are left out.
std::string inferRoutines(llvm::ArrayRef<RExport> Interface, llvm::StringRef Bitcode);

} // namespace rcc
