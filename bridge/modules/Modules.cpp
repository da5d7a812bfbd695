#include "bridge/modules/Modules.h"

namespace rcc {

std::vector<R_CallMethodDef> moduleCalls() { return {}; }
std::vector<R_ExternalMethodDef> moduleExternals() { return {}; }

} // namespace rcc
