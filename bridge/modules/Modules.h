// Modules.h: the routines behind load_module().
#pragma once

#include "bridge/RApi.h"
#include "runtime/Loader.h"

#include <R_ext/Rdynload.h>

namespace rcc {

/// The code behind a module's external pointer, which is loaded again if it came from another
/// process. Call it inside fromR().
std::shared_ptr<LoadedModule> loadedModuleOf(SEXP Handle);

std::vector<R_CallMethodDef> moduleCalls();
std::vector<R_ExternalMethodDef> moduleExternals();

} // namespace rcc
