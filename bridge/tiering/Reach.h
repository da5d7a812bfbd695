// Reach.h: which code can lead to a site that is worth counting. For use inside callR().
#pragma once

#include "bridge/code/Session.h"

namespace rcc {

/// Whether a call of this name is one that compiled code makes a loop of, as it does of sapply().
bool appliesFunction(std::string_view Name);

/// Whether running `Code` in `Environment` may come to a loop, an apply call, a recursion, a
/// generic or a declared callback. R's own functions are not looked into.
bool leadsToSite(SEXP Code, SEXP Environment, const Settings &Options);

/// The same for calling `Function`, which may be any object. One from jit() has its sites already.
bool callLeadsToSite(SEXP Function, const Settings &Options);

} // namespace rcc
