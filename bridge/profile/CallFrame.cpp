#include "bridge/profile/CallFrame.h"

#include "bridge/r/Altrep.h"

namespace rcc {

SEXP CallFrame::loopCell(int Node) const {
  for (SEXP Rest = CDR(Loops); Rest != R_NilValue; Rest = CDR(Rest))
    if (reinterpret_cast<Loop *>(RAW(CDAR(Rest)))->Node == Node)
      return CAR(Rest);
  SEXP State = Rf_allocVector(RAWSXP, sizeof(Loop));
  *reinterpret_cast<Loop *>(RAW(State)) = {.Node = Node};
  SETCDR(Loops, Rf_cons(Rf_cons(R_NilValue, State), CDR(Loops)));
  return CADR(Loops);
}

void CallFrame::setSequence(int Node, SEXP Vector) const {
  PROTECT(Vector);
  SETCAR(loopCell(Node), Vector);
  UNPROTECT(1);
  loop(Node) = {.Node = Node, .Length = Rf_xlength(Vector)};
}

void CallFrame::setRange(int Node, int From, int By, R_xlen_t Length) const {
  setSequence(Node, R_NilValue);
  loop(Node) = {Node, true, From, By, Length, 0};
}

void CallFrame::beginLoop(int Node, SEXP Sequence) const {
  if (const std::optional<int> Step = compactStep(Sequence); Step && TYPEOF(Sequence) == INTSXP)
    setRange(Node, INTEGER_ELT(Sequence, 0), *Step, XLENGTH(Sequence));
  else if (Rf_inherits(Sequence, "factor"))
    setSequence(Node, Rf_asCharacterFactor(Sequence));
  else
    setSequence(Node, Rf_isVector(Sequence) ? Sequence : Rf_PairToVectorList(Sequence));
}

void CallFrame::forgetSequence(int Node) const {
  if (CDR(Loops) != R_NilValue)
    setSequence(Node, R_NilValue);
}

SEXP CallFrame::next(int Node, R_xlen_t Count) const {
  const Loop State = loop(Node);
  SEXP Whole = sequence(Node);
  const bool IsCompact = State.IsRange || compactStep(Whole);
  auto At = [&](R_xlen_t Index) {
    return Rf_ScalarReal(State.IsRange ? static_cast<double>(State.From + Index * State.By)
                         : IsCompact   ? compactElement(Whole, Index)
                                       : static_cast<double>(Index + 1));
  };
  SEXP Call = PROTECT(Rf_lang3(baseFunction(":"), R_NilValue, R_NilValue));
  SETCADR(Call, At(State.Position));
  SETCADDR(Call, At(std::min(State.Position + Count, State.Length) - 1));
  if (!IsCompact)
    Call = Rf_lang3(baseFunction(".subset"), Whole, Call);
  else if (TYPEOF(Whole) == REALSXP) // That stays compact too.
    Call = Rf_lang2(baseFunction("as.double"), Call);
  PROTECT(Call);
  SEXP Rest = Rf_eval(Call, R_BaseEnv);
  UNPROTECT(2);
  return Rest;
}

void CallFrame::addOperand(int Node, SEXP Value) const {
  PROTECT(Value);
  SETCAR(Loops, Rf_cons(Value, Rf_cons(Rf_ScalarInteger(Node), CAR(Loops))));
  UNPROTECT(1);
}

void CallFrame::forgetOperands() const { SETCAR(Loops, R_NilValue); }

} // namespace rcc
