// Lookup.h: looks at variables and promises without running any R code. For use inside callR().
#pragma once

#include "bridge/RApi.h"
#include "frontend/syntax/Syntax.h"

namespace rcc {

struct Binding {
  SEXP Home = nullptr; ///< Null if the variable is not found.
  SEXP Value =
      nullptr; ///< Null for an active binding. It may be a promise that has not been forced.
};

/// As bindingIn(), but null for an active binding.
SEXP quietBindingIn(SEXP Environment, SEXP Symbol);
Binding lookUp(SEXP Environment, SEXP Symbol);

/// Whether it only fetches an object from an installed package.
bool isLazyLoaded(SEXP Promise);

/// The value of a binding, if it has one or getting it cannot be noticed; else null. Names in
/// `Changing` are taken to be about to change.
SEXP quietValue(SEXP Bound, const NameSet &Changing);

/// The function that a call of `Symbol` would find; R_UnboundValue if there is none, and null if
/// only running R code would tell. `IsFamiliar` promises that this has succeeded before, which
/// allows R's faster search.
SEXP findFunction(SEXP Environment, SEXP Symbol, bool IsFamiliar);

/// The function that `Frame` itself binds to `Symbol`, or null.
SEXP findFunctionIn(SEXP Frame, SEXP Symbol);

/// Whether a method is defined for a generic of `Package`, other than the package's own.
bool hasMethod(SEXP Environment, SEXP Symbol, std::string_view Package);

/// Whether two expressions are the same, but for the source references of their braces.
bool isSameCode(SEXP First, SEXP Second);

/// Whether forcing `Promise` certainly assigns no variable.
bool isHarmless(SEXP Promise);

} // namespace rcc
