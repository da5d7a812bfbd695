// Saved.h: recognises a function from jit(), in every format that was ever saved. For use inside
// callR(). docs/internals/architecture.md describes the formats.
#pragma once

#include "bridge/r/RApi.h"

namespace rcc {

constexpr int SavedFormat = 6;

/// What a stub holds besides its source: an environment with the format and the options.
SEXP newSavedState(SEXP Options);

/// That environment; or, up to format 5, the one with the `original`. Null if it has neither.
SEXP stateOf(SEXP Closure);
inline bool isJitted(SEXP Closure) { return stateOf(Closure) != nullptr; }

/// The body of a closure as it was written, also if jit() of an early format has wrapped it.
SEXP sourceBodyOf(SEXP Closure);

} // namespace rcc
