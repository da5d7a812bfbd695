// Explain.h: reports on a session's latest call.
#pragma once

#include "bridge/code/Session.h"
#include "bridge/compiler/Compiler.h"

namespace rcc {

/// A list with one item for each row of jit_explain(). The R code works out the lines.
SEXP explain(const Session &Owner);

/// The C or the IR of the version that mattered most. Absent if none ran.
std::optional<std::string> principalSource(const Session &Owner, bool AsIR);

/// Raises the R error of class `rcc_unsupported`.
void signalUnsupported(const Session &Owner, const Refusal &Why);

} // namespace rcc
