#include "bridge/Frame.h"

SEXP rcc_frame::loopCell(int Node) const {
  for (SEXP Rest = CDR(Loops); Rest != R_NilValue; Rest = CDR(Rest))
    if (reinterpret_cast<Loop *>(RAW(CDAR(Rest)))->Node == Node)
      return CAR(Rest);
  SEXP State = Rf_allocVector(RAWSXP, sizeof(Loop));
  *reinterpret_cast<Loop *>(RAW(State)) = {.Node = Node};
  SETCDR(Loops, Rf_cons(Rf_cons(R_NilValue, State), CDR(Loops)));
  return CADR(Loops);
}

void rcc_frame::setSequence(int Node, SEXP Vector) const {
  PROTECT(Vector);
  SETCAR(loopCell(Node), Vector);
  UNPROTECT(1);
  loop(Node) = {.Node = Node, .Length = Rf_xlength(Vector)};
}

void rcc_frame::setRange(int Node, int From, int By, R_xlen_t Length) const {
  setSequence(Node, R_NilValue);
  loop(Node) = {Node, true, From, By, Length, 0};
}

SEXP rcc_frame::rest(int Node) const {
  const Loop State = loop(Node);
  auto At = [&](R_xlen_t Index) {
    return Rf_ScalarReal(
        static_cast<double>(State.IsRange ? State.From + Index * State.By : Index + 1));
  };
  SEXP Call = PROTECT(Rf_lang3(rcc::baseFunction(":"), R_NilValue, R_NilValue));
  SETCADR(Call, At(State.Position));
  SETCADDR(Call, At(State.Length - 1));
  Call =
      PROTECT(State.IsRange ? Call : Rf_lang3(rcc::baseFunction(".subset"), sequence(Node), Call));
  SEXP Rest = Rf_eval(Call, R_BaseEnv);
  UNPROTECT(2);
  return Rest;
}

SEXP rcc_frame::operand(int Node) const {
  for (SEXP Rest = CAR(Loops); Rest != R_NilValue; Rest = CDDR(Rest))
    if (INTEGER_ELT(CADR(Rest), 0) == Node)
      return CAR(Rest);
  return nullptr;
}

void rcc_frame::addOperand(int Node, SEXP Value) const {
  PROTECT(Value);
  SETCAR(Loops, Rf_cons(Value, Rf_cons(Rf_ScalarInteger(Node), CAR(Loops))));
  UNPROTECT(1);
}

void rcc_frame::forgetOperands() const { SETCAR(Loops, R_NilValue); }
