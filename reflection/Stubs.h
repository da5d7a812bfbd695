// Stubs.h: an R file with one documented function for each export of a module.
#pragma once

#include "metadata/Exports.h"

#include <string_view>

namespace rcc {

struct StubOptions {
  std::string Name;
  std::string ModulePath;    ///< From the folder of the stubs.
  std::string_view Embedded; ///< The module, if it goes into the stubs.
  std::string SourceName;
  std::string Bitcode; ///< The module, from which the results of its routines are inferred.
};

std::string writeStubs(const Exports &Records, const StubOptions &Options);

/// Whether `Text` opens with the line that every release of writeStubs() has put first.
bool isStubs(llvm::StringRef Text);

} // namespace rcc
