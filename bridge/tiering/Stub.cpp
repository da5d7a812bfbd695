#include "bridge/tiering/Stub.h"

#include "bridge/r/ByteCode.h"
#include "bridge/r/Saved.h"
#include "bridge/tiering/Dispatch.h"

namespace rcc {
namespace {

SEXP CopyTemplate = nullptr, FallBack = nullptr;

SEXP run(SEXP /*Call*/, SEXP /*Operator*/, SEXP Arguments, SEXP Environment) {
  return runFunction(*static_cast<Entry *>(countOf(CADR(Arguments))), Environment);
}

/// The constants that matter differ in type, or else in their order.
void setConstant(SEXP Stub, std::initializer_list<SEXPTYPE> Types, SEXP Value, int Skipped = 0) {
  SEXP Constants = constantsOf(Stub);
  for (R_xlen_t I = 1; I < XLENGTH(Constants); ++I)
    if (llvm::is_contained(Types, TYPEOF(VECTOR_ELT(Constants, I))) && Skipped-- == 0)
      SET_VECTOR_ELT(Constants, I, Value);
}

SEXP bypassCallOf(SEXP Stub) {
  static SEXP Braces = baseFunction("{");
  SEXP Constants = constantsOf(Stub), Found = nullptr;
  for (R_xlen_t I = 1; I < XLENGTH(Constants); ++I)
    if (SEXP Each = VECTOR_ELT(Constants, I); TYPEOF(Each) == LANGSXP && CAR(Each) == Braces)
      Found = Each;
  return Found;
}

Entry &linkStub(SEXP Stub, SEXP Closure, SEXP Options) {
  SEXP Formals = formalsOf(Closure), Reference = Rf_getAttrib(Closure, Rf_install("srcref"));
  SEXP Plain = isJitted(Closure) ? R_ClosureExpr(Closure) : bodyOf(Closure);
  SEXP Memory = PROTECT(Rf_allocVector(RAWSXP, sizeof(Entry)));
  SEXP Roots = PROTECT(Rf_list6(R_NilValue, Memory, Formals, Plain, Options, Reference));
  Entry &New = *new (RAW(Memory)) Entry{{}, Roots, Formals, Plain, Options, Reference};
  setConstant(Stub, {RAWSXP, EXTPTRSXP}, addressOf(run));
  setConstant(Stub, {REALSXP}, makeGate(New.Bypass, Roots));
  setConstant(Stub, {REALSXP}, makeGate(New, Roots), 1);
  New.BypassCall = bypassCallOf(Stub);
  UNPROTECT(2);
  return New;
}

} // namespace

Body &Entry::body() {
  // One finalizer may call a function after another has destroyed its body.
  if (!Code || !R_ExternalPtrAddr(CAR(Roots))) {
    Code = &Body::of(Formals, R_BytecodeExpr(Plain), Options, SourceReference);
    SETCAR(Roots, Code->Handle);
  }
  return *Code;
}

void Entry::bypass(SEXP Code, int Count) {
  if (BypassCall) {
    SETCADR(BypassCall, Code);
    Bypass.Left = Count;
  }
}

void Entry::forbidBypass() {
  Bypass.Left = 0;
  BypassCall = nullptr;
}

void initializeStubs(SEXP Template, SEXP Fallback) {
  R_PreserveObject(CopyTemplate = Rf_lang2(baseFunction("unserialize"), Template));
  R_PreserveObject(FallBack = Fallback);
}

SEXP makeStub(SEXP Closure, SEXP Options) {
  SEXP Stub = PROTECT(Rf_eval(CopyTemplate, R_BaseEnv));
  setConstant(Stub, {ENVSXP}, newSavedState(Options));
  setConstant(Stub, {CLOSXP}, FallBack);
  SET_VECTOR_ELT(constantsOf(Stub), 0, R_ClosureExpr(Closure));
  linkStub(Stub, Closure, Options);
  UNPROTECT(1);
  return Stub;
}

Entry *entryOf(SEXP Stub) {
  SEXP Constants = isByteCode(Stub) ? constantsOf(Stub) : R_NilValue;
  for (R_xlen_t I = Rf_xlength(Constants) - 1; I > 0; --I) // The first gate is the bypass.
    if (Countdown *Count = countOf(VECTOR_ELT(Constants, I)))
      return static_cast<Entry *>(Count);
  return nullptr;
}

Entry &link(SEXP Closure, SEXP Options) {
  Entry *Linked = entryOf(bodyOf(Closure));
  return Linked ? *Linked : linkStub(bodyOf(Closure), Closure, Options);
}

SEXP withBody(SEXP Closure, SEXP Code) {
  SEXP Twin = PROTECT(makeClosure(formalsOf(Closure), Code, environmentOf(Closure)));
  SHALLOW_DUPLICATE_ATTRIB(Twin, Closure);
  UNPROTECT(1);
  return Twin;
}

} // namespace rcc
