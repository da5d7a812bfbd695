// RApi.h: R's C API, and the two rules for mixing it with C++.
//
// R reports errors by jumping. So C++ code reaches R only through callR(), which turns a jump into
// an exception, and R reaches C++ only through fromR(), which turns it back. Code that runs inside
// callR() must hold nothing that has a destructor.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

#include <string_view>

#define R_NO_REMAP
#define STRICT_R_HEADERS
#include <R_ext/Rdynload.h>
#include <Rinternals.h>

namespace rcc {

/// R has begun to jump, and will go on once C++ has unwound.
struct RJump {};

void callR(llvm::function_ref<void()> Work);
SEXP fromR(llvm::function_ref<SEXP()> Work);

/// Like callR(), where nothing can unwind: a jump is put off until resumeJump(). False if so.
bool tryR(llvm::function_ref<void()> Work);
void resumeJump();

/// A function as R's tables of routines hold it.
template <typename Routine> DL_FUNC routine(Routine *Function) {
  return reinterpret_cast<DL_FUNC>(reinterpret_cast<void (*)()>(Function));
}

/// Must be called once, before any of the above.
void initializeRApi();

/// `Value` as an argument of a call: quoted if evaluating it would not give itself.
SEXP quoted(SEXP Value);
/// The packages whose functions can be rows of the table of builtins.
constexpr const char *StandardPackages[] = {"base", "stats", "utils"};
SEXP namespaceOf(std::string_view Package);
/// The function that one of those binds to `Symbol`; null if there is none.
SEXP standardFunction(SEXP Symbol, std::string_view Package);
SEXP baseFunction(const char *Name);
SEXP packageFunction(const char *Name);
/// Calls one of rccjit's own R functions with these values, which must be protected.
SEXP callPackage(const char *Name, std::initializer_list<SEXP> Arguments);
/// A `.External2` call of `Routine`. The arguments must be protected.
SEXP externalCall(SEXP (*Routine)(SEXP, SEXP, SEXP, SEXP), SEXP First, SEXP Second);

// ---- What R 4.2 offers only through its internals, gathered here.

inline SEXP parentOf(SEXP Environment) { return ENCLOS(Environment); }
inline SEXP formalsOf(SEXP Closure) { return FORMALS(Closure); }
/// It may be byte code.
inline SEXP bodyOf(SEXP Closure) { return BODY(Closure); }
inline void setBody(SEXP Closure, SEXP Body) { SET_BODY(Closure, Body); }
inline SEXP environmentOf(SEXP Closure) { return CLOENV(Closure); }
inline SEXP attributesOf(SEXP Value) { return ATTRIB(Value); }
inline bool isAscii(SEXP String) { return (static_cast<unsigned>(LEVELS(String)) & 64U) != 0; }
inline bool isForced(SEXP Promise) { return PRVALUE(Promise) != R_UnboundValue; }
inline SEXP valueOf(SEXP Promise) { return PRVALUE(Promise); }
inline void setValue(SEXP Promise, SEXP Value) { SET_PRVALUE(Promise, Value); }
inline SEXP promiseEnvironment(SEXP Promise) { return PRENV(Promise); }
/// A binding as it is: perhaps a promise, R_MissingArg or R_UnboundValue. Runs an active binding.
inline SEXP bindingIn(SEXP Environment, SEXP Symbol) {
  return Rf_findVarInFrame3(Environment, Symbol, TRUE);
}
inline SEXP bindingFrom(SEXP Environment, SEXP Symbol) { return Rf_findVar(Symbol, Environment); }
/// Whether `Value` has several references besides one of ours.
inline bool isSharedBesidesUs(SEXP Value) { return REFCNT(Value) > 2; }
/// Changes the length in place, to no more than the vector was allocated with.
void resizeVector(SEXP Vector, R_xlen_t Length);
SEXP makeClosure(SEXP Formals, SEXP Body, SEXP Environment);

} // namespace rcc
