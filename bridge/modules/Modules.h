// Modules.h: the routines behind load_module().
#pragma once

#include "bridge/RApi.h"
#include "runtime/Loader.h"

#include <R_ext/Rdynload.h>

namespace rcc {

std::vector<R_CallMethodDef> moduleCalls();
std::vector<R_ExternalMethodDef> moduleExternals();

} // namespace rcc
