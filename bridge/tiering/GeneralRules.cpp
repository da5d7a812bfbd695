// GeneralRules.cpp: wherever R has a rule for an odd case, R is asked. The value is put into a
// small call such as `if (value) TRUE else FALSE`, so that the error or warning is R's own.
#include "bridge/tiering/GeneralRules.h"

#include "bridge/r/Altrep.h"
#include "bridge/r/Reader.h"
#include "bridge/tiering/GeneralCalls.h"

namespace rcc {
namespace {

/// Evaluates `Call`, after protecting it.
SEXP evaluate(SEXP Call, SEXP Environment = R_BaseEnv) {
  PROTECT(Call);
  SEXP Result = Rf_eval(Call, Environment);
  UNPROTECT(1);
  return Result;
}

bool isPlainLogical(SEXP Value) { return TYPEOF(Value) == LGLSXP && XLENGTH(Value) == 1; }

SEXP elementOf(SEXP Vector, R_xlen_t Index) {
  switch (TYPEOF(Vector)) {
  case LGLSXP:
    return Rf_ScalarLogical(LOGICAL_ELT(Vector, Index));
  case INTSXP:
    return Rf_ScalarInteger(INTEGER_ELT(Vector, Index));
  case REALSXP:
    return Rf_ScalarReal(REAL_ELT(Vector, Index));
  case CPLXSXP:
    return Rf_ScalarComplex(COMPLEX_ELT(Vector, Index));
  case STRSXP:
    return Rf_ScalarString(STRING_ELT(Vector, Index));
  case RAWSXP:
    return Rf_ScalarRaw(RAW_ELT(Vector, Index));
  default:
    return VECTOR_ELT(Vector, Index);
  }
}

} // namespace

SEXP evaluateInR(CallFrame &Frame, const Node &N) {
  Frame.IsVisible = true;
  return Rf_eval(sourceOf(N), Frame.Environment);
}

bool isMissing(const CallFrame &Frame, const Node &Variable) {
  Binding Bound = Binding::in(Frame.Environment, sourceOf(Variable));
  // A missing argument may have been passed on by name, any number of times.
  while (Bound.Is == Binding::Lazy && Rf_isSymbol(Bound.code()) && Bound.scope() != Bound.Home)
    Bound = Binding::in(Bound.scope(), Bound.code());
  return Bound.Is == Binding::Missing;
}

SEXP assign(CallFrame &Frame, const Node &Assignment, SEXP Value) {
  PROTECT(Value);
  if (Assignment[0].Is != Form::Symbol)
    replace(Frame, Assignment, Value);
  else if (Assignment.Is == Form::Assign)
    Rf_defineVar(sourceOf(Assignment[0]), Value, Frame.Environment);
  else
    Rf_setVar(sourceOf(Assignment[0]), Value, parentOf(Frame.Environment));
  UNPROTECT(1);
  return Value;
}

// stopifnot() words its message from the expression. To keep that from being evaluated again, it is
// evaluated where its outermost name stands for the value that it had.
void checkClaim(const CallFrame &Frame, const Node &Call, int Position, SEXP Value) {
  bool Holds = TYPEOF(Value) == LGLSXP;
  for (R_xlen_t I = 0; Holds && I < XLENGTH(Value); ++I)
    Holds = LOGICAL_ELT(Value, I) == TRUE;
  if (Holds)
    return;
  PROTECT(Value);
  SEXP Claim = Rf_nthcdr(sourceOf(Call), Position + 1), Code = CAR(Claim);
  SEXP Scope = PROTECT(R_NewEnv(Frame.Environment, FALSE, 0));
  if (Rf_isSymbol(Code)) {
    Rf_defineVar(Code, Value, Scope);
  } else if (TYPEOF(Code) == LANGSXP && Rf_isSymbol(CAR(Code))) {
    SEXP Formals = PROTECT(Rf_cons(R_MissingArg, R_NilValue)), Body = PROTECT(quoted(Value));
    SET_TAG(Formals, R_DotsSymbol);
    Rf_defineVar(CAR(Code), makeClosure(Formals, Body, R_BaseEnv), Scope);
    UNPROTECT(2);
  }
  SEXP Again = Rf_lang2(Rf_install("stopifnot"), Code);
  SET_TAG(CDR(Again), TAG(Claim));
  evaluate(Again, Scope);
  UNPROTECT(2);
}

bool isTrue(SEXP Condition) {
  if (isPlainLogical(Condition) && LOGICAL_ELT(Condition, 0) != NA_LOGICAL)
    return LOGICAL_ELT(Condition, 0) != 0;
  static SEXP If = Rf_install("if");
  SEXP Test = PROTECT(quoted(Condition));
  bool Truth =
      Rf_asLogical(evaluate(Rf_lang4(If, Test, Rf_ScalarLogical(TRUE), Rf_ScalarLogical(FALSE)))) ==
      TRUE;
  UNPROTECT(1);
  return Truth;
}

int truthOf(const Node &Call, int Position, SEXP Operand) {
  if (isPlainLogical(Operand))
    return LOGICAL_ELT(Operand, 0);
  SEXP Given = PROTECT(quoted(Operand)), Neutral = Rf_ScalarLogical(Call.Is == Form::And);
  int Truth = Rf_asLogical(evaluate(Rf_lang3(CAR(sourceOf(Call)), Position == 0 ? Given : Neutral,
                                             Position == 0 ? Neutral : Given)));
  UNPROTECT(1);
  return Truth;
}

int armOf(const Node &Switch, SEXP Selector) {
  PROTECT(Selector);
  SEXP Call = PROTECT(Rf_shallow_duplicate(sourceOf(Switch)));
  SETCADR(Call, quoted(Selector));
  int Defaults = 0;
  for (SEXP Arm = CDDR(Call); Arm != R_NilValue; Arm = CDR(Arm))
    Defaults += TAG(Arm) == R_NilValue;
  bool Fails = Rf_isString(Selector) && Defaults > 1; // R's message quotes the alternatives.
  int Position = 1;
  for (SEXP Arm = CDDR(Call); Arm != R_NilValue; Arm = CDR(Arm), ++Position)
    if (CAR(Arm) != R_MissingArg && (!Fails || TAG(Arm) != R_NilValue))
      SETCAR(Arm, Rf_ScalarInteger(Position));
  SEXP Chosen = evaluate(Call);
  UNPROTECT(2);
  return Chosen == R_NilValue ? 0 : Rf_asInteger(Chosen);
}

void beginLoop(CallFrame &Frame, const Node &Loop, SEXP Sequence) {
  PROTECT(Sequence);
  if (const std::optional<int> Step = compactStep(Sequence); Step && TYPEOF(Sequence) == INTSXP) {
    Frame.setRange(Loop.Id, INTEGER_ELT(Sequence, 0), *Step, XLENGTH(Sequence));
  } else if (Rf_inherits(Sequence, "factor")) {
    Frame.setSequence(Loop.Id, Rf_asCharacterFactor(Sequence));
  } else if (Rf_isVector(Sequence) || Sequence == R_NilValue) {
    Frame.setSequence(Loop.Id, Sequence);
  } else if (Rf_isList(Sequence) || Rf_isLanguage(Sequence)) {
    Frame.setSequence(Loop.Id, Rf_PairToVectorList(Sequence));
  } else { // Let R refuse it.
    SEXP Items = PROTECT(quoted(Sequence));
    evaluate(Rf_lang4(CAR(sourceOf(Loop)), sourceOf(Loop[0]), Items, R_NilValue),
             Frame.Environment);
    UNPROTECT(1);
  }
  UNPROTECT(1);
  Rf_defineVar(sourceOf(Loop[0]), R_NilValue, Frame.Environment);
}

bool advanceLoop(CallFrame &Frame, const Node &Loop) {
  CallFrame::Loop &State = Frame.loop(Loop.Id);
  if (State.Position == State.Length) {
    Frame.setSequence(Loop.Id, R_NilValue);
    return false;
  }
  R_xlen_t Index = State.Position++;
  SEXP Item =
      PROTECT(State.IsRange ? Rf_ScalarInteger(static_cast<int>(State.From + Index * State.By))
                            : elementOf(Frame.sequence(Loop.Id), Index));
  Rf_defineVar(sourceOf(Loop[0]), Item, Frame.Environment);
  UNPROTECT(1);
  return true;
}

} // namespace rcc
