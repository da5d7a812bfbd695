// Answer.h: does what R's process asks of the compiler's.
#pragma once

#include "service/Protocol.h"

namespace rcc {

/// A crash or a fatal error in Clang or LLVM is reported in the reply.
service::Reply answer(const service::Request &Asked);

} // namespace rcc
