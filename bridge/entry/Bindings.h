// Bindings.h: what jit_all() does to environments.
#pragma once

#include "bridge/r/RApi.h"

namespace rcc {

/// The closures that `Environment` itself binds, by name. It evaluates no promise that could be
/// noticed, and no active binding.
SEXP closuresIn(SEXP Environment);

/// Wherever `Environment` itself binds an item of the list `Old`, binds that of `New`. A binding
/// that is locked stays so.
SEXP exchangeClosures(SEXP Environment, SEXP Old, SEXP New);

} // namespace rcc
