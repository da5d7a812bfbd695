// Rehearse.h: finds out whether work on untrusted input would end, before it is done for real.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

#include <cstddef>

namespace rcc {

/// Whether `Work` returns when a forked child runs it, with memory and time to suit an input of
/// `InputBytes`. Damaged bitcode can make LLVM's reader ask for any amount of memory, which no
/// signal handler can undo. If no child can be started, the answer is yes.
bool survivesRehearsal(std::size_t InputBytes, llvm::function_ref<void()> Work);

} // namespace rcc
