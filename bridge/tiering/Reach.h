// Reach.h: which code can lead to a site that is worth counting. For use inside callR().
#pragma once

#include "bridge/code/Session.h"

namespace rcc {

/// Whether a call of this name is one that compiled code makes a loop of, as it does of sapply().
bool appliesFunction(std::string_view Name);

/// Whether it may be given a twin. `Function` may be any object.
bool isUsersClosure(SEXP Function);

/// Whether `Head`, of a call in `Environment`, names a function of another package than the
/// caller's that may call its arguments, as optim() does. No region will take such a call in.
bool isLibraryFunction(SEXP Head, SEXP Environment);

/// Whether it is a formula that packages take for a function, such as `~ score(.x)`.
bool isLambdaFormula(SEXP Code);

/// Whether running `Code` in `Environment` may come to a loop, an apply call, a recursion, a
/// generic, a declared callback, or a closure that a library is given. R's own functions are not
/// looked into.
bool leadsToSite(SEXP Code, SEXP Environment, const Settings &Options);

/// The same for calling `Function`, which may be any object. One from jit() has its sites already.
bool callLeadsToSite(SEXP Function, const Settings &Options, bool IsOfLibrary = false);

} // namespace rcc
