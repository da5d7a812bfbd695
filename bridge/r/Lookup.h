// Lookup.h: looks at variables and promises without running any R code. For use inside callR().
#pragma once

#include "bridge/r/RApi.h"
#include "frontend/syntax/Syntax.h"

namespace rcc {

/// Whether it is a lazy promise that only fetches an object from an installed package.
bool isLazyLoaded(const Binding &Bound);
/// Whether it is a promise whose value is the same whenever it is forced: a constant, a function
/// literal, or that.
bool isSettled(const Binding &Bound);

/// The value of a binding, if it has one or getting it cannot be noticed; else null. Names in
/// `Changing` are taken to be about to change.
SEXP quietValue(const Binding &Bound, const NameSet &Changing);
SEXP quietValue(const Binding &Bound);

/// The function that a call of `Symbol` would find; R_UnboundValue if there is none, and null if
/// only running R code would tell. `IsFamiliar` promises that this has succeeded before, which
/// allows R's faster search.
SEXP findFunction(SEXP Environment, SEXP Symbol, bool IsFamiliar);
/// The same in `Environment` alone.
SEXP ownFunction(SEXP Environment, SEXP Symbol, bool IsFamiliar);

/// The function that `Frame` itself binds to `Symbol`, or null.
SEXP findFunctionIn(SEXP Frame, SEXP Symbol);

/// Whether two expressions are the same, but for the source references of their braces.
bool isSameCode(SEXP First, SEXP Second);

/// Whether forcing `Bound` certainly assigns no variable, and reads none of `Changing`.
bool isHarmless(const Binding &Bound, const NameSet &Changing);
bool isHarmless(const Binding &Bound);

} // namespace rcc
