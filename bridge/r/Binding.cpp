#include "bridge/r/Binding.h"

namespace rcc {

Binding Binding::from(SEXP Environment, SEXP Symbol) {
  Binding Found = in(Environment, Symbol);
  while (Found.Is == Unbound && Found.Home != R_EmptyEnv)
    Found = in(parentOf(Found.Home), Symbol);
  return Found;
}

#if RCC_R_HIDES_INTERNALS

namespace {

int countDots(SEXP Frame) { return R_DotsExist(Frame) ? R_DotsLength(Frame) : 0; }

Binding withValue(Binding Found, Binding::Kind Is, SEXP Value = nullptr) {
  Found.Is = Is;
  Found.Value = Value;
  Found.Object = Value ? Value : R_NilValue;
  return Found;
}

} // namespace

Binding Binding::in(SEXP Environment, SEXP Symbol, bool /*MayBeActive*/) {
  const Binding Found{.Home = Environment, .Symbol = Symbol};
  switch (R_GetBindingType(Symbol, Environment)) {
  case R_BindingTypeValue:
    return withValue(Found, Plain, R_getVar(Symbol, Environment, FALSE));
  case R_BindingTypeForced:
    return withValue(Found, Forced, R_getVar(Symbol, Environment, FALSE));
  case R_BindingTypeDelayed:
    return withValue(Found, Lazy);
  case R_BindingTypeMissing:
    return withValue(Found, Missing);
  case R_BindingTypeActive:
    return withValue(Found, Active);
  default:
    return Found;
  }
}

Binding Binding::ofDot(SEXP Frame, int Position) {
  const Binding Found{.Position = Position, .Home = Frame, .Symbol = R_DotsSymbol};
  if (Position >= countDots(Frame))
    return Found;
  switch (R_GetDotType(Position + 1, Frame)) {
  case R_DotTypeValue:
    return withValue(Found, Plain, R_DotsElt(Position + 1, Frame));
  case R_DotTypeForced:
    return withValue(Found, Forced, R_DotsElt(Position + 1, Frame));
  case R_DotTypeDelayed:
    return withValue(Found, Lazy);
  default:
    return withValue(Found, Missing);
  }
}

SEXP Binding::code() const {
  if (Position >= 0)
    return (Is == Lazy ? R_DotDelayedExpression : R_DotForcedExpression)(Position + 1, Home);
  return (Is == Lazy ? R_DelayedBindingExpression : R_ForcedBindingExpression)(Symbol, Home);
}

SEXP Binding::scope() const {
  return Position >= 0 ? R_DotDelayedEnvironment(Position + 1, Home)
                       : R_DelayedBindingEnvironment(Symbol, Home);
}

SEXP Binding::force() const {
  return Value           ? Value
         : Position >= 0 ? R_DotsElt(Position + 1, Home)
                         : R_getVar(Symbol, Home, FALSE);
}

void Binding::replaceValue(SEXP New) const {
  if (Position >= 0)
    SETCAR(Rf_nthcdr(valueIn(Home, R_DotsSymbol), Position), New);
  else if (isPromise())
    R_MakeForcedBinding(Symbol, code(), New, Home);
  else
    Rf_defineVar(Symbol, New, Home);
}

bool Binding::stillHolds(SEXP Environment, bool Searches) const {
  const Binding Now = Searches ? from(Environment, Symbol) : in(Environment, Symbol);
  return Now.Is == Is && Now.Value == Value;
}

// The search evaluates a promise that it finds in an attached package, as any use would.
SEXP globalValue(SEXP Symbol) {
  const Binding Own = Binding::in(R_GlobalEnv, Symbol);
  return Own.Is != Binding::Unbound ? Own.Value
                                    : R_getVarEx(Symbol, R_GlobalEnv, TRUE, R_UnboundValue);
}

void forEachDot(SEXP Frame, llvm::function_ref<void(const Binding &)> Visit) {
  for (int Position = 0, Count = countDots(Frame); Position < Count; ++Position)
    Visit(Binding::ofDot(Frame, Position));
}

bool allDotNames(SEXP Frame, llvm::function_ref<bool(const char *)> Test) {
  const int Count = countDots(Frame);
  SEXP Names = PROTECT(Count > 0 ? R_DotsNames(Frame) : R_NilValue);
  bool Holds = true;
  for (int Position = 0; Holds && Position < Count; ++Position)
    Holds = Test(Names == R_NilValue ? "" : CHAR(STRING_ELT(Names, Position)));
  UNPROTECT(1);
  return Holds;
}

#else

namespace {

/// An argument that came through `...` is a promise of a promise.
SEXP innermost(SEXP Promise) {
  while (PRVALUE(Promise) == R_UnboundValue && TYPEOF(PRCODE(Promise)) == PROMSXP)
    Promise = PRCODE(Promise);
  return Promise;
}

Binding withObject(SEXP Object, SEXP Home, SEXP Symbol, int Position = -1) {
  auto As = [&](Binding::Kind Is, SEXP Value = nullptr) {
    return Binding{Is, Position, Home, Symbol, Value, Object};
  };
  if (Object == R_UnboundValue || Object == R_MissingArg)
    return As(Object == R_MissingArg ? Binding::Missing : Binding::Unbound);
  if (TYPEOF(Object) != PROMSXP)
    return As(Binding::Plain, Object);
  SEXP Value = PRVALUE(Object);
  Value = Value != R_UnboundValue ? Value : PRVALUE(innermost(Object));
  return Value == R_UnboundValue ? As(Binding::Lazy) : As(Binding::Forced, Value);
}

SEXP dotsOf(SEXP Frame) {
  SEXP Dots = Rf_findVarInFrame3(Frame, R_DotsSymbol, TRUE);
  return TYPEOF(Dots) == DOTSXP ? Dots : R_NilValue;
}

} // namespace

Binding Binding::in(SEXP Environment, SEXP Symbol, bool MayBeActive) {
  if (MayBeActive && !R_existsVarInFrame(Environment, Symbol))
    return withObject(R_UnboundValue, Environment, Symbol);
  if (MayBeActive && R_BindingIsActive(Symbol, Environment))
    return {.Is = Active, .Home = Environment, .Symbol = Symbol};
  return withObject(Rf_findVarInFrame3(Environment, Symbol, TRUE), Environment, Symbol);
}

Binding Binding::ofDot(SEXP Frame, int Position) {
  SEXP Dots = dotsOf(Frame);
  return withObject(Position < Rf_length(Dots) ? CAR(Rf_nthcdr(Dots, Position)) : R_UnboundValue,
                    Frame, R_DotsSymbol, Position);
}

SEXP Binding::code() const { return R_PromiseExpr(innermost(Object)); }
SEXP Binding::scope() const { return PRENV(innermost(Object)); }
SEXP Binding::force() const { return Value ? Value : Rf_eval(Object, R_BaseEnv); }

void Binding::replaceValue(SEXP New) const {
  if (Position >= 0) {
    SETCAR(Rf_nthcdr(dotsOf(Home), Position), New);
    return;
  }
  // The old promise may also be an item of the caller's `...`.
  SEXP Bound = PROTECT(isPromise() ? Rf_allocSExp(PROMSXP) : New);
  if (isPromise()) {
    SET_PRCODE(Bound, PRCODE(Object));
    SET_PRVALUE(Bound, New);
  }
  Rf_defineVar(Symbol, Bound, Home);
  UNPROTECT(1);
}

bool Binding::stillHolds(SEXP Environment, bool Searches) const {
  SEXP Now =
      Searches ? Rf_findVar(Symbol, Environment) : Rf_findVarInFrame3(Environment, Symbol, TRUE);
  return Is == Unbound ? Now == R_UnboundValue
                       : Now == Object && (Is != Lazy || PRVALUE(Now) == R_UnboundValue);
}

SEXP globalValue(SEXP Symbol) {
  SEXP Found = Rf_findVar(Symbol, R_GlobalEnv);
  return Found == R_UnboundValue ? Found : withObject(Found, R_GlobalEnv, Symbol).Value;
}

void forEachDot(SEXP Frame, llvm::function_ref<void(const Binding &)> Visit) {
  int Position = 0;
  for (SEXP Rest = dotsOf(Frame); Rest != R_NilValue; Rest = CDR(Rest))
    Visit(withObject(CAR(Rest), Frame, R_DotsSymbol, Position++));
}

bool allDotNames(SEXP Frame, llvm::function_ref<bool(const char *)> Test) {
  for (SEXP Rest = dotsOf(Frame); Rest != R_NilValue; Rest = CDR(Rest))
    if (!Test(TAG(Rest) == R_NilValue ? "" : CHAR(PRINTNAME(TAG(Rest)))))
      return false;
  return true;
}

#endif

} // namespace rcc
