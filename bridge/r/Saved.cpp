#include "bridge/r/Saved.h"

#include "bridge/r/ByteCode.h"

namespace rcc {
namespace {

/// A stub has few constants, so other code is soon told from it.
constexpr R_xlen_t MostConstants = 32;

SEXP formatName() {
  static SEXP Name = Rf_install("rccjit_format");
  return Name;
}

SEXP stateOfStub(SEXP Code) {
  SEXP Constants = isByteCode(Code) ? constantsOf(Code) : R_NilValue;
  for (R_xlen_t I = 1; I < std::min(Rf_xlength(Constants), MostConstants); ++I)
    if (SEXP Each = VECTOR_ELT(Constants, I);
        Rf_isEnvironment(Each) && R_existsVarInFrame(Each, formatName()))
      return Each;
  return nullptr;
}

// Up to format 5, the body is `if (.External2(<namespace>$C_enter, <state>)) ...`, or
// `if (1L) .External2(<namespace>$C_call, <state>, ...) ...`.
SEXP stateOfWrapper(SEXP Body) {
  static SEXP Enter = Rf_install("C_enter"), Whole = Rf_install("C_call");
  auto PartOf = [](SEXP Call, int Position) {
    return TYPEOF(Call) == LANGSXP && Position < Rf_length(Call) ? CAR(Rf_nthcdr(Call, Position))
                                                                 : R_NilValue;
  };
  const bool IsOutlined = TYPEOF(PartOf(Body, 1)) == INTSXP;
  SEXP Call = PartOf(Body, IsOutlined ? 2 : 1), State = PartOf(Call, 2);
  const bool IsOurs =
      Rf_isEnvironment(State) && PartOf(PartOf(Call, 1), 2) == (IsOutlined ? Whole : Enter);
  return IsOurs ? State : nullptr;
}

} // namespace

SEXP newSavedState(SEXP Options) {
  SEXP State = PROTECT(R_NewEnv(R_EmptyEnv, FALSE, 0));
  Rf_defineVar(formatName(), PROTECT(Rf_ScalarInteger(SavedFormat)), State);
  Rf_defineVar(Rf_install("options"), Options, State);
  UNPROTECT(2);
  return State;
}

SEXP stateOf(SEXP Closure) {
  SEXP State = stateOfStub(bodyOf(Closure));
  return State ? State : stateOfWrapper(R_ClosureExpr(Closure));
}

SEXP sourceBodyOf(SEXP Closure) {
  static SEXP OriginalName = Rf_install("original");
  SEXP State = stateOfWrapper(R_ClosureExpr(Closure));
  SEXP Original = State ? valueIn(State, OriginalName) : R_NilValue;
  return R_ClosureExpr(TYPEOF(Original) == CLOSXP ? Original : Closure);
}

} // namespace rcc
