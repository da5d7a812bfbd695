// Explain.h: reports on a function's latest call.
#pragma once

#include "bridge/tiering/Body.h"

namespace rcc {

/// A list of the `rows` of jit_explain(), the `statements` that took time, and the seconds of
/// `running` and `compiling`. The R code works out the lines, and joins the `parts` of each reason.
SEXP explain(const Body &Function);

/// The C or the IR of the version that mattered most. Absent if none ran.
std::optional<std::string> principalSource(const Body &Function, bool AsIR);

} // namespace rcc
