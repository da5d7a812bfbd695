// RVersions.h: the parts of R's C API that were replaced in R 4.6, under one name each.
//
// Earlier versions offer these through accessors that R 4.6 hides, and have none of the functions
// that it offers instead. The only other such difference is in Binding.h.
#pragma once

#define R_NO_REMAP
#define STRICT_R_HEADERS
#include <Rinternals.h>
#include <Rversion.h>

#define RCC_R_HIDES_INTERNALS (R_VERSION >= R_Version(4, 6, 0))

namespace rcc {

inline SEXP parentOf(SEXP Environment);
inline SEXP formalsOf(SEXP Closure);
/// It may be byte code.
inline SEXP bodyOf(SEXP Closure);
inline SEXP environmentOf(SEXP Closure);
inline SEXP makeClosure(SEXP Formals, SEXP Body, SEXP Environment);

inline bool hasAttributes(SEXP Value);
/// Whether `Test(Name, Attribute)` holds of each, as it is stored.
template <typename Predicate> bool allAttributes(SEXP Value, Predicate Test);

inline bool isAscii(SEXP String);
/// Whether what `Cell` holds has several references besides that one.
inline bool isSharedBesides(SEXP Cell);

inline SEXP allocateResizable(SEXPTYPE Type, R_xlen_t Length);
/// How many elements there is room for. Not for an ALTREP vector.
inline R_xlen_t capacityOf(SEXP Vector);
/// False if it cannot. It may drop attributes, and blank the strings between the two lengths.
inline bool trySetLength(SEXP Vector, R_xlen_t Length);

/// Changes the length in place, to no more than the capacity. The new elements are those that are
/// in memory there. False if it cannot. It may drop attributes.
inline bool tryResize(SEXP Vector, R_xlen_t Length) {
  if (TYPEOF(Vector) == STRSXP && Length == 0) // R may not say where an empty one's memory is.
    return XLENGTH(Vector) == 0;
  // The collector has to be told of each string that comes into its view.
  for (R_xlen_t I = XLENGTH(Vector); I < Length && TYPEOF(Vector) == STRSXP; ++I) {
    SEXP &Element = const_cast<SEXP *>(STRING_PTR_RO(Vector))[I];
    SEXP String = Element;
    if (!trySetLength(Vector, I + 1))
      return false;
    Element = NA_STRING;
    SET_STRING_ELT(Vector, I, String);
  }
  return Length == XLENGTH(Vector) || trySetLength(Vector, Length);
}

#if RCC_R_HIDES_INTERNALS

SEXP parentOf(SEXP Environment) { return R_ParentEnv(Environment); }
SEXP formalsOf(SEXP Closure) { return R_ClosureFormals(Closure); }
SEXP bodyOf(SEXP Closure) { return R_ClosureBody(Closure); }
SEXP environmentOf(SEXP Closure) { return R_ClosureEnv(Closure); }
SEXP makeClosure(SEXP Formals, SEXP Body, SEXP Environment) {
  return R_mkClosure(Formals, Body, Environment);
}

bool hasAttributes(SEXP Value) { return ANY_ATTRIB(Value) != 0; }
template <typename Predicate> bool allAttributes(SEXP Value, Predicate Test) {
  auto StopUnless = [](SEXP Name, SEXP Attribute, void *Data) {
    return (*static_cast<Predicate *>(Data))(Name, Attribute) ? nullptr : R_NilValue;
  };
  return !hasAttributes(Value) || !R_mapAttrib(Value, StopUnless, &Test);
}

bool isAscii(SEXP String) { return Rf_charIsASCII(String); }
bool isSharedBesides(SEXP Cell) {
  SEXP Value = CAR(Cell);
  SETCAR(Cell, R_NilValue); // R only tells one reference from several.
  const bool IsShared = MAYBE_SHARED(Value);
  SETCAR(Cell, Value);
  return IsShared;
}

SEXP allocateResizable(SEXPTYPE Type, R_xlen_t Length) {
  return R_allocResizableVector(Type, Length);
}
R_xlen_t capacityOf(SEXP Vector) {
  return R_isResizable(Vector) ? R_maxLength(Vector) : XLENGTH(Vector);
}
bool trySetLength(SEXP Vector, R_xlen_t Length) {
  if (!R_isResizable(Vector))
    return false;
  R_resizeVector(Vector, Length);
  return true;
}

#else

SEXP parentOf(SEXP Environment) { return ENCLOS(Environment); }
SEXP formalsOf(SEXP Closure) { return FORMALS(Closure); }
SEXP bodyOf(SEXP Closure) { return BODY(Closure); }
SEXP environmentOf(SEXP Closure) { return CLOENV(Closure); }
SEXP makeClosure(SEXP Formals, SEXP Body, SEXP Environment) {
  SEXP Closure = Rf_allocSExp(CLOSXP);
  SET_FORMALS(Closure, Formals);
  SET_BODY(Closure, Body);
  SET_CLOENV(Closure, Environment);
  return Closure;
}

bool hasAttributes(SEXP Value) { return ATTRIB(Value) != R_NilValue; }
template <typename Predicate> bool allAttributes(SEXP Value, Predicate Test) {
  for (SEXP Rest = ATTRIB(Value); Rest != R_NilValue; Rest = CDR(Rest))
    if (!Test(TAG(Rest), CAR(Rest)))
      return false;
  return true;
}

bool isAscii(SEXP String) { return (static_cast<unsigned>(LEVELS(String)) & 64U) != 0; }
bool isSharedBesides(SEXP Cell) { return REFCNT(CAR(Cell)) > 2; }

SEXP allocateResizable(SEXPTYPE Type, R_xlen_t Length) { return Rf_allocVector(Type, Length); }
R_xlen_t capacityOf(SEXP Vector) {
  return IS_GROWABLE(Vector) ? TRUELENGTH(Vector) : XLENGTH(Vector);
}
bool trySetLength(SEXP Vector, R_xlen_t Length) {
  if (!IS_GROWABLE(Vector)) { // The collector has to know how much it was given.
    SET_TRUELENGTH(Vector, XLENGTH(Vector));
    SET_GROWABLE_BIT(Vector);
  }
  SETLENGTH(Vector, Length);
  return true;
}

#endif

} // namespace rcc
