// Stubs.h: R functions for a module's exports.
#pragma once

#include "metadata/Exports.h"

#include <string_view>

namespace rcc {

struct StubOptions {
  std::string Name;
  std::string ModulePath;    ///< From the folder of the stubs.
  std::string_view Embedded; ///< The module, if it goes into the stubs.
  std::string SourceName;
};

std::string writeStubs(const Exports &Records, const StubOptions &Options);

} // namespace rcc
