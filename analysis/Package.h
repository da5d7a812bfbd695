// Package.h: what the source folder of an R package says about its native code.
#pragma once

#include "analysis/Analyze.h"

namespace rcc::analysis {

struct Package {
  std::vector<std::string> Files; ///< Its C files.
  std::vector<std::string> Flags; ///< For the preprocessor, as `R CMD INSTALL` would give them.
  std::vector<CallSite> CallSites;
};

/// `Folder` is a package, its `src`, or any folder of C files. Nothing in it is run. `Libraries`
/// are searched for the packages that it links to.
Package readPackage(const std::string &Folder, llvm::ArrayRef<std::string> Libraries);

} // namespace rcc::analysis
