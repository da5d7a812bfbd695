// General.cpp: the values, variables and control flow of the general version.
//
// Wherever R has a rule for an odd case, R is asked: the value is put into a small call such as
// `if (value) TRUE else FALSE`, so that the error or warning is R's own. All of this runs inside
// callR().
#include "bridge/Compiler.h"
#include "bridge/Frame.h"
#include "bridge/GeneralCalls.h"
#include "bridge/Reader.h"

#include <R_ext/Utils.h>

using namespace rcc;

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

bool makesRange(const Node &Sequence) {
  return Sequence.Row &&
         (Sequence.Name == ":" || Sequence.Name == "seq_len" || Sequence.Name == "seq_along");
}

/// Whether an integer vector from one of those functions goes up or down by one. It does unless the
/// function has been redefined, and then the vector is not compact.
bool isRange(SEXP Vector) {
  return TYPEOF(Vector) == INTSXP && ALTREP(Vector) && XLENGTH(Vector) > 1 &&
         std::abs(R_xlen_t{INTEGER_ELT(Vector, XLENGTH(Vector) - 1)} - INTEGER_ELT(Vector, 0)) ==
             XLENGTH(Vector) - 1;
}

} // namespace

rcc_object rcc_r_leaf(rcc_frame *Frame, int Id) {
  Frame->IsVisible = true;
  return Rf_eval(sourceOf(nodeOf(*Frame, Id)), Frame->Environment);
}

rcc_object rcc_r_subscript(rcc_frame *Frame, int Id) {
  Binding Bound = Binding::in(Frame->Environment, sourceOf(nodeOf(*Frame, Id)));
  // A missing argument may have been passed on by name, any number of times.
  while (Bound.Is == Binding::Lazy && Rf_isSymbol(Bound.code()) && Bound.scope() != Bound.Home)
    Bound = Binding::in(Bound.scope(), Bound.code());
  return Bound.Is == Binding::Missing ? R_MissingArg : rcc_r_leaf(Frame, Id);
}

rcc_object rcc_r_assign(rcc_frame *Frame, int Id, rcc_object Value) {
  const Node &N = nodeOf(*Frame, Id);
  PROTECT(Value);
  if (N[0].Is != Form::Symbol)
    replace(*Frame, N, Value);
  else if (N.Is == Form::Assign)
    Rf_defineVar(sourceOf(N[0]), Value, Frame->Environment);
  else
    Rf_setVar(sourceOf(N[0]), Value, parentOf(Frame->Environment));
  UNPROTECT(1);
  Frame->IsVisible = false;
  return Value;
}

rcc_object rcc_r_null(rcc_frame *Frame, rcc_bool Visible) {
  Frame->IsVisible = Visible;
  return R_NilValue;
}

rcc_object rcc_r_visible(rcc_frame *Frame, rcc_object Value) {
  Frame->IsVisible = true;
  return Value;
}

// stopifnot() words its message from the expression. To keep that from being evaluated again, it is
// evaluated where its outermost name stands for the value that it had.
void rcc_r_assert(rcc_frame *Frame, int Id, int Position, rcc_object Value) {
  bool Holds = TYPEOF(Value) == LGLSXP;
  for (R_xlen_t I = 0; Holds && I < XLENGTH(Value); ++I)
    Holds = LOGICAL_ELT(Value, I) == TRUE;
  if (Holds)
    return;
  PROTECT(Value);
  SEXP Claim = Rf_nthcdr(sourceOf(nodeOf(*Frame, Id)), Position + 1), Code = CAR(Claim);
  SEXP Scope = PROTECT(R_NewEnv(Frame->Environment, FALSE, 0));
  if (Rf_isSymbol(Code)) {
    Rf_defineVar(Code, Value, Scope);
  } else if (TYPEOF(Code) == LANGSXP && Rf_isSymbol(CAR(Code))) {
    SEXP Formals = PROTECT(Rf_cons(R_MissingArg, R_NilValue)), Body = PROTECT(quoted(Value));
    SET_TAG(Formals, R_DotsSymbol);
    Rf_defineVar(CAR(Code), makeClosure(Formals, Body, R_BaseEnv), Scope);
    UNPROTECT(2);
  }
  SEXP Call = Rf_lang2(Rf_install("stopifnot"), Code);
  SET_TAG(CDR(Call), TAG(Claim));
  evaluate(Call, Scope);
  UNPROTECT(2);
}

rcc_bool rcc_r_condition(rcc_object Value) {
  if (isPlainLogical(Value) && LOGICAL_ELT(Value, 0) != NA_LOGICAL)
    return LOGICAL_ELT(Value, 0) != 0;
  static SEXP If = Rf_install("if");
  SEXP Test = PROTECT(quoted(Value));
  bool Truth =
      Rf_asLogical(evaluate(Rf_lang4(If, Test, Rf_ScalarLogical(TRUE), Rf_ScalarLogical(FALSE)))) ==
      TRUE;
  UNPROTECT(1);
  return Truth;
}

int rcc_r_operand(rcc_frame *Frame, int Id, int Position, rcc_object Value) {
  if (isPlainLogical(Value))
    return LOGICAL_ELT(Value, 0);
  const Node &N = nodeOf(*Frame, Id);
  SEXP Operand = PROTECT(quoted(Value)), Neutral = Rf_ScalarLogical(N.Is == Form::And);
  int Truth = Rf_asLogical(evaluate(Rf_lang3(CAR(sourceOf(N)), Position == 0 ? Operand : Neutral,
                                             Position == 0 ? Neutral : Operand)));
  UNPROTECT(1);
  return Truth;
}

rcc_object rcc_r_logical(rcc_frame *Frame, int Value) {
  return rcc_r_visible(Frame, Rf_ScalarLogical(Value));
}

int rcc_r_switch(rcc_frame *Frame, int Id, rcc_object Value) {
  PROTECT(Value);
  SEXP Call = PROTECT(Rf_shallow_duplicate(sourceOf(nodeOf(*Frame, Id))));
  SETCADR(Call, quoted(Value));
  int Defaults = 0;
  for (SEXP Arm = CDDR(Call); Arm != R_NilValue; Arm = CDR(Arm))
    Defaults += TAG(Arm) == R_NilValue;
  bool Fails = Rf_isString(Value) && Defaults > 1; // R's message quotes the alternatives.
  int Position = 1;
  for (SEXP Arm = CDDR(Call); Arm != R_NilValue; Arm = CDR(Arm), ++Position)
    if (CAR(Arm) != R_MissingArg && (!Fails || TAG(Arm) != R_NilValue))
      SETCAR(Arm, Rf_ScalarInteger(Position));
  SEXP Chosen = evaluate(Call);
  UNPROTECT(2);
  return Chosen == R_NilValue ? 0 : Rf_asInteger(Chosen);
}

void rcc_r_for(rcc_frame *Frame, int Id, rcc_object Sequence) {
  const Node &N = nodeOf(*Frame, Id);
  PROTECT(Sequence);
  if (makesRange(N[1]) && isRange(Sequence)) {
    int From = INTEGER_ELT(Sequence, 0);
    Frame->setRange(Id, From, INTEGER_ELT(Sequence, 1) - From, XLENGTH(Sequence));
  } else if (Rf_inherits(Sequence, "factor")) {
    Frame->setSequence(Id, Rf_asCharacterFactor(Sequence));
  } else if (Rf_isVector(Sequence) || Sequence == R_NilValue) {
    Frame->setSequence(Id, Sequence);
  } else if (Rf_isList(Sequence) || Rf_isLanguage(Sequence)) {
    Frame->setSequence(Id, Rf_PairToVectorList(Sequence));
  } else { // Let R refuse it.
    SEXP Items = PROTECT(quoted(Sequence));
    evaluate(Rf_lang4(CAR(sourceOf(N)), sourceOf(N[0]), Items, R_NilValue), Frame->Environment);
    UNPROTECT(1);
  }
  UNPROTECT(1);
  Rf_defineVar(sourceOf(N[0]), R_NilValue, Frame->Environment);
}

rcc_bool rcc_r_next(rcc_frame *Frame, int Id) {
  rcc_frame::Loop &State = Frame->loop(Id);
  if (State.Position == State.Length) {
    Frame->setSequence(Id, R_NilValue);
    return false;
  }
  R_xlen_t Index = State.Position++;
  SEXP Item =
      PROTECT(State.IsRange ? Rf_ScalarInteger(static_cast<int>(State.From + Index * State.By))
                            : elementOf(Frame->sequence(Id), Index));
  Rf_defineVar(sourceOf(nodeOf(*Frame, Id)[0]), Item, Frame->Environment);
  UNPROTECT(1);
  return true;
}

rcc_bool rcc_r_reach(rcc_frame *Frame, int Number) {
  const Point &Here = Frame->Code->function().Points[Number];
  bool IsWorthTrying = Here.Is == Point::LoopHead
                           ? Number != Frame->IdleHead || Frame->IdleIterations-- <= 0
                           : !Here.Loop && Number > Frame->RunThrough;
  Frame->Point = Number;
  if (Number == Frame->Stop || (Frame->MayHandOver && IsWorthTrying))
    return true;
  Frame->Code->RanGeneral[Number] = true;
  return false;
}

void rcc_r_poll() {
  constexpr unsigned Interval = 64;
  static unsigned Count = 0;
  if (++Count % Interval == 0)
    R_CheckUserInterrupt();
}

std::vector<HostSymbol> rcc::generalSymbols() {
  return {RCC_HOST_SYMBOL(rcc_r_leaf),      RCC_HOST_SYMBOL(rcc_r_subscript),
          RCC_HOST_SYMBOL(rcc_r_assign),    RCC_HOST_SYMBOL(rcc_r_null),
          RCC_HOST_SYMBOL(rcc_r_visible),   RCC_HOST_SYMBOL(rcc_r_begin),
          RCC_HOST_SYMBOL(rcc_r_argument),  RCC_HOST_SYMBOL(rcc_r_finish),
          RCC_HOST_SYMBOL(rcc_r_call),      RCC_HOST_SYMBOL(rcc_r_assert),
          RCC_HOST_SYMBOL(rcc_r_condition), RCC_HOST_SYMBOL(rcc_r_operand),
          RCC_HOST_SYMBOL(rcc_r_logical),   RCC_HOST_SYMBOL(rcc_r_switch),
          RCC_HOST_SYMBOL(rcc_r_for),       RCC_HOST_SYMBOL(rcc_r_next),
          RCC_HOST_SYMBOL(rcc_r_reach),     RCC_HOST_SYMBOL(rcc_r_poll),
          RCC_HOST_SYMBOL(rcc_r_callback),  RCC_HOST_SYMBOL(rcc_r_resume)};
}
