#pragma once

#include "driver/Command.h"

namespace rcc {

/// The rule that tells `make` to rebuild `Target` when `Source` or what it includes has changed.
std::string makeRule(const DependencyOptions &Options, llvm::StringRef Target,
                     llvm::StringRef Source, llvm::ArrayRef<IncludedFile> Includes);

} // namespace rcc
