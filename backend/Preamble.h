// Preamble.h: rt_headers/, parsed once for all the regions that one process compiles.
#pragma once

#include "clang/Frontend/CompilerInvocation.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace rcc {

/// Has `Invocation` read its implicit headers from a precompiled preamble, which is added to
/// `Files`. All callers must pass the same flags but for the level of optimisation. The first is
/// left as it is: R may be waiting for it, and there may never be a second.
void usePreamble(clang::CompilerInvocation &Invocation,
                 llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files,
                 llvm::MemoryBuffer &Source);

} // namespace rcc
