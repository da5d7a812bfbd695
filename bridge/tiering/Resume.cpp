// Resume.cpp: has R finish a statement that a fast version has begun.
//
//   s <- s + h(i) * 2        becomes        s <- 10.5 + "a" * 2
//
// The same rewriting lets the general version see what the other callbacks of the statement give,
// so that one new fast version is enough for all of them.
#include "bridge/tiering/Resume.h"

#include "bridge/profile/Results.h"
#include "bridge/r/Reader.h"
#include "bridge/tiering/GeneralCalls.h"
#include "frontend/syntax/NeedsR.h"

namespace rcc {
namespace {

SEXP evaluateAndNote(SEXP /*Call*/, SEXP /*Operator*/, SEXP Arguments, SEXP Environment) {
  CompiledFunction &Code = compiledOf(Arguments);
  const Node &N = *Code.function().Nodes[Rf_asInteger(CADDR(Arguments))];
  SEXP Value = PROTECT(Rf_eval(codeToEvaluate(N), Environment));
  checkDeclared(N, Value);
  profileResult(Code, N, Value);
  UNPROTECT(1);
  return Value;
}

/// `IsPlain` says that no function is being given the code of `N`. A method of `[` often looks.
/// `IsTarget` says that it is being assigned to.
SEXP rewritten(const CallFrame &Frame, const Node &N, bool IsPlain, bool IsTarget) {
  if (SEXP Value = Frame.operand(N.Id))
    return quoted(Value);
  if (alwaysNeedsR(N) && (N.Prototype || (IsPlain && !N.Before && !Frame.Code->Results[N.Id]))) {
    SEXP Call = externalCall(evaluateAndNote, Frame.Code->Pointer, PROTECT(Rf_ScalarInteger(N.Id)));
    UNPROTECT(1);
    return Call;
  }
  if (!IsTarget && !isTransparent(N))
    return sourceOf(N);
  SEXP Call = PROTECT(Rf_shallow_duplicate(sourceOf(N))), Cell = CDR(Call);
  for (std::size_t Position = 0; Position < N.size(); ++Position, Cell = CDR(Cell))
    SETCAR(Cell,
           rewritten(Frame, N[Position],
                     IsPlain && !IsTarget && (Position == 0 || !N.Name.starts_with('[')),
                     Position == 0 && (IsTarget || N.isAssignment()) && N[0].Is == Form::Call));
  UNPROTECT(1);
  return Call;
}

} // namespace

SEXP finishExpression(CallFrame &Frame, const Node &Expression) {
  SEXP Rest = PROTECT(rewritten(Frame, Expression, true, false));
  Frame.forgetOperands();
  SEXP Value = Rf_eval(Rest, Frame.Environment);
  UNPROTECT(1);
  return Value;
}

} // namespace rcc
