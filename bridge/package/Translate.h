// Translate.h: the routines behind compile_package().
#pragma once

#include "bridge/code/Session.h"

namespace rcc::package {

/// Portable C that defines the `rcc_function` named `Stem`, for the types in `Frame`. It signals
/// `rcc_unsupported` if there can be none, and `rcc_gap` for each place that is left to R.
std::string translate(Session &Owner, SEXP Frame, const std::string &Stem, llvm::StringRef Name);

} // namespace rcc::package
