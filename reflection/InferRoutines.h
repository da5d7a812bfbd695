// InferRoutines.h: what a module's routines in the style of .Call take and return.
//
// Nothing of this is stored. It is worked out from the module's IR, so an old module gains from a
// better analysis, and a module without routines pays nothing.
#pragma once

#include "reflection/Interface.h"

namespace rcc {

/// Completes the routines of `Interface`, which is that of the module `Bitcode`. Where that fails,
/// they are left as taking, changing and returning anything.
void inferRoutines(std::vector<RExport> &Interface, llvm::StringRef Bitcode);

} // namespace rcc
