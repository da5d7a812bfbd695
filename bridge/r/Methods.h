// Methods.h: finds S3 methods as R does, without running any of the user's code. For use inside
// callR().
#pragma once

#include "bridge/r/RApi.h"

namespace rcc {

/// The symbol `Generic.Class`.
SEXP methodName(std::string_view Generic, std::string_view Class);

/// The method that dispatch finds under `Name`, for a call in `Caller` of a generic that is defined
/// in `Home`. As for findFunction(), R_UnboundValue means none, and null that only R can tell.
SEXP methodNamed(SEXP Name, SEXP Caller, SEXP Home = R_BaseNamespace, bool IsFamiliar = false);

} // namespace rcc
