// Serve.h: `rcc serve`, the process that compiles for R. See service/Protocol.h.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace rcc {

/// Answers requests until the socket is closed, and gives the exit status. With `--identity`, it
/// only prints this build's identity, as the C++ that is linked into rccjit.so.
int serve(llvm::ArrayRef<llvm::StringRef> Arguments);

} // namespace rcc
