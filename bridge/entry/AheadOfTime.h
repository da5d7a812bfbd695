// AheadOfTime.h: a function's first version, made before any call, for the `rcc` command.
#pragma once

#include "bridge/code/Session.h"

namespace rcc {

/// Its C, whose file-scope names start with `Prefix`. `Frame` has sample arguments of the declared
/// types.
std::string translateFunction(Session &Owner, SEXP Frame, const char *Prefix, bool ForDevice);

} // namespace rcc
