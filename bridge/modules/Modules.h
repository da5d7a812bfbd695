// Modules.h: the routines behind load_module().
#pragma once

#include "bridge/r/RApi.h"

#include <R_ext/Rdynload.h>

namespace rcc {

namespace modules {
class Instance;
} // namespace modules

/// The module behind an external pointer, which is loaded again if it came from another process.
/// Call it inside fromR().
modules::Instance &instanceOf(SEXP Handle);

std::vector<R_CallMethodDef> moduleCalls();
std::vector<R_ExternalMethodDef> moduleExternals();

} // namespace rcc
