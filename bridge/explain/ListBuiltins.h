// ListBuiltins.h: the table of builtins as R data, for the reference page and the tests.
#pragma once

#include "bridge/r/RApi.h"

namespace rcc {

/// A character matrix with a column for each function that R code may call: its name, package and
/// formals, the kind of its fast version (empty if it has none), a note, the generics that R's
/// version calls, and what becomes of labels. Each further cell is empty, or names a sort of value
/// that it also takes.
SEXP listBuiltins();

} // namespace rcc
