// Activation.h: runs one call of a compiled function.
#pragma once

#include "bridge/Session.h"

namespace rcc {

/// Runs `Code`, whose arguments R has matched in `Environment`. Returns its value, unprotected, and
/// sets `Owner.WasVisible`. Returns null if the interpreter is to run the body; nothing that R
/// could notice has then happened.
SEXP activate(Session &Owner, SEXP Code, SEXP Environment);

/// Signals `rcc_unsupported` if the session is strict.
void refuse(Session &Owner, const Refusal &Why);

} // namespace rcc
