// Tables.h: what rt_headers/rcc_package_entry.h checks before it runs a package's C.
//
// Each of these throws a Refusal if there is something that it could not check.
#pragma once

#include "bridge/code/Session.h"

namespace rcc::package {

/// The rows of an array of `rcc_input`, and one more, so that there is at least one.
std::string writeInputs(const Region &Plan, const Function &Root);

/// Defines `STEM_source`, the text of the function, and `STEM_dependencies`.
std::string writeDependencies(const CompiledFunction &Code, const std::string &Stem);

} // namespace rcc::package
