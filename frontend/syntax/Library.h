// Library.h: the rows of R's own functions, with those that are worked out from the running R.
#pragma once

#include "frontend/syntax/Builtin.h"
#include "frontend/syntax/Host.h"

namespace rcc {

/// Null if the function may use its caller's frame, or is none of R's own. A row lasts as long as
/// the process.
const Builtin *rowFor(Host &R, const std::string &Package, const std::string &Name);

/// The same for a call in the body of one of R's closures, which is in `Package`.
const Builtin *rowWithin(Host &R, const std::string &Package, const Node &Call);

/// Whether it is a closure of R's that does nothing but call UseMethod().
bool isPureGeneric(Host &R, const std::string &Package, const std::string &Name);

/// The row of `.Internal(Name(...))`, in a closure that only computes from its arguments.
const Builtin &rowOfInternal(const std::string &Name);

} // namespace rcc
