// Isolate.h: runs Clang and LLVM so that their failures do not end the process.
//
// It takes over the process's signal handlers meanwhile, so it is for `rcc`, and never for R.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace rcc {

/// Runs `Work` on a thread with a large stack of its own, and waits for it. A fatal error or a
/// signal inside it becomes an Error; whatever `Work` had allocated is then lost.
llvm::Error runIsolated(llvm::function_ref<llvm::Error()> Work);

} // namespace rcc
