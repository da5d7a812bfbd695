// Upgrade.cpp: such a body starts by calling `C_call` or `C_enter` with its state. That has the
// original function, which rpkg/R/saved.R makes a function of today from. So the rest of the old
// body is not reached, unless it must be the one to dispatch; its routines then say "R runs it".
#include "bridge/entry/Upgrade.h"

#include "bridge/tiering/Dispatch.h"

namespace rcc {
namespace {

SEXP upgraded(SEXP State) {
  static SEXP Name = Rf_install("upgraded");
  SEXP Known = valueIn(State, Name);
  const bool IsLinked = TYPEOF(Known) == CLOSXP && entryOf(bodyOf(Known));
  return IsLinked ? Known : callPackage("upgrade", {State});
}

SEXP call(SEXP /*Call*/, SEXP /*Operator*/, SEXP Arguments, SEXP Environment) {
  return Rf_eval(bodyOf(upgraded(CADR(Arguments))), Environment);
}

/// It returns from the function, since the body would go on to ask for a result.
SEXP enter(SEXP /*Call*/, SEXP /*Operator*/, SEXP Arguments, SEXP Environment) {
  static SEXP Dispatches = Rf_install("dispatches");
  SEXP Stub = bodyOf(upgraded(CADR(Arguments)));
  if (Rf_asLogical(valueIn(CADR(Arguments), Dispatches)) == TRUE)
    return Rf_ScalarLogical(FALSE);
  return Rf_eval(PROTECT(Rf_lang2(baseFunction("return"), Stub)), Environment);
}

template <bool Truth> SEXP constant(SEXP, SEXP, SEXP, SEXP) { return Rf_ScalarLogical(Truth); }

} // namespace

std::vector<R_ExternalMethodDef> upgradeExternals() {
  return {{"call", routine(call), 2},
          {"enter", routine(enter), 1},
          {"region", routine(constant<true>), 3},
          {"has_result", routine(constant<false>), 0},
          {"offer_callee", routine(constant<true>), 2},
          {"offer_method", routine(constant<true>), 4}};
}

} // namespace rcc
