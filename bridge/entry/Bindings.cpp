#include "bridge/entry/Bindings.h"

#include "bridge/r/Lookup.h"

namespace rcc {
namespace {

void forEachClosure(SEXP Environment, bool Loads,
                    llvm::function_ref<void(SEXP Symbol, SEXP Closure)> Visit) {
  SEXP Names = PROTECT(R_lsInternal3(Environment, TRUE, TRUE));
  for (R_xlen_t I = 0; I < XLENGTH(Names); ++I) {
    SEXP Symbol = Rf_installTrChar(STRING_ELT(Names, I));
    const Binding Bound = Binding::in(Environment, Symbol);
    if (SEXP Value = Loads && isLazyLoaded(Bound) ? Bound.force() : Bound.Value;
        Value && TYPEOF(Value) == CLOSXP)
      Visit(Symbol, Value);
  }
  UNPROTECT(1);
}

} // namespace

SEXP closuresIn(SEXP Environment) {
  SEXP Head = PROTECT(Rf_cons(R_NilValue, R_NilValue)), Last = Head;
  forEachClosure(Environment, /*Loads=*/true, [&](SEXP Symbol, SEXP Closure) {
    Last = SETCDR(Last, Rf_cons(Closure, R_NilValue));
    SET_TAG(Last, Symbol);
  });
  SEXP List = Rf_PairToVectorList(CDR(Head));
  UNPROTECT(1);
  return List;
}

SEXP exchangeClosures(SEXP Environment, SEXP Old, SEXP New) {
  forEachClosure(Environment, /*Loads=*/false, [&](SEXP Symbol, SEXP Closure) {
    for (R_xlen_t I = 0; I < XLENGTH(Old); ++I)
      if (VECTOR_ELT(Old, I) == Closure) {
        const bool IsLocked = R_BindingIsLocked(Symbol, Environment);
        R_unLockBinding(Symbol, Environment);
        Rf_defineVar(Symbol, VECTOR_ELT(New, I), Environment);
        if (IsLocked)
          R_LockBinding(Symbol, Environment);
        return;
      }
  });
  return R_NilValue;
}

} // namespace rcc
