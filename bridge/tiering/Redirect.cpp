// Redirect.cpp: has R call a twin of a closure, in a call that R itself makes.
//
//   fit <- solve_it(x, method)      # `solve_it` has the loops
//
// A twin is identical() to the closure, but its body is the stub that jit() installs. No binding
// and no closure of the user's changes.
//
// UseMethod() finds its method by name. So it is offered the twin by an active binding, in the
// frame where it starts to look, that removes itself when it is read. No other R code runs between
// the offer and that lookup, so none can see the binding.
#include "bridge/tiering/Redirect.h"

#include "bridge/classes/FastPaths.h"
#include "bridge/r/Lookup.h"
#include "bridge/r/Methods.h"
#include "bridge/r/Reader.h"
#include "bridge/tiering/Reach.h"
#include "bridge/tiering/Stub.h"
#include "frontend/syntax/Keywords.h"

namespace rcc {
namespace {

bool isDebugged(SEXP Closure) {
  SEXP Answer = Rf_eval(PROTECT(Rf_lang2(baseFunction("isdebugged"), Closure)), R_BaseEnv);
  UNPROTECT(1);
  return Rf_asLogical(Answer) == TRUE;
}

Redirection::Met meet(Redirection &Exchange, SEXP Closure) {
  Redirection::Met New{formalsOf(Closure), R_ClosureExpr(Closure)};
  for (const Redirection::Met &Each : Exchange.Known)
    if (Each.Source == New.Source && isSameCode(Each.Formals, New.Formals))
      return Each;
  if (Exchange.Known.size() == Redirection::MostMet)
    return New;
  Body &Caller = Exchange.Owner;
  Caller.keep(Rf_cons(New.Formals, New.Source));
  const bool IsPassed = Exchange.Is == Redirection::Passed;
  if ((IsPassed ? isUsersClosure(Closure) : callLeadsToSite(Closure, Caller.Native.Options)) &&
      !isDebugged(Closure)) {
    New.Stub = CAR(Caller.keep(makeStub(Closure, Caller.CalleeOptions)));
    Entry &Twins = *entryOf(New.Stub);
    if (!IsPassed) // Their environments have to be looked at.
      Twins.forbidBypass();
    New.Callee = &Twins.body();
    // It may have been called as `FUN`, or by the name of a function from jit().
    if (Exchange.At.Is == Form::Symbol || Exchange.Is == Redirection::Call)
      New.Callee->Name = Exchange.At.Name;
  }
  if (Exchange.Known.size() < Redirection::MostMet)
    Exchange.Known.push_back(New);
  return New;
}

/// `Value` itself if it needs no twin.
SEXP twinOf(Redirection &Exchange, SEXP Value) {
  PROTECT(Value);
  const Redirection::Met Known =
      TYPEOF(Value) == CLOSXP ? meet(Exchange, Value) : Redirection::Met();
  Exchange.HasMetOther |= TYPEOF(Value) != CLOSXP && Exchange.Is == Redirection::Passed;
  if (Known.Stub && Exchange.Is == Redirection::Passed &&
      Known.Callee->noticeRedefinitions(environmentOf(Value)))
    entryOf(Known.Stub)->forbidBypass();
  if (Known.Stub && (Exchange.Is != Redirection::Call || Known.Callee->function().admitsCall()))
    Value = withBody(Value, Known.Stub);
  if (Exchange.isIdle())
    Exchange.Owner.waste(Exchange.cost());
  UNPROTECT(1);
  return Value;
}

/// Of the arguments of do.call(). NULL unless a fast path has its result.
SEXP bindQuickly(SEXP /*Call*/, SEXP /*Operator*/, SEXP Arguments, SEXP /*Environment*/) {
  static SEXP Name = Rf_install("rbind");
  SEXP What = CADDR(Arguments), Frame = CADDDR(Arguments);
  if (const char *Text = plainText(What))
    What = findFunction(Frame, Rf_install(Text), false);
  SEXP Bound = What == standardFunction(Name, "base") ? classes::bindFrames(CADR(Arguments), Frame)
                                                      : nullptr;
  return withVisibility(Bound ? Bound : R_NilValue, true);
}

SEXP takeOffer(SEXP /*Call*/, SEXP /*Operator*/, SEXP Arguments, SEXP /*Environment*/) {
  SEXP Offered = CADR(Arguments);
  R_removeVarFromFrame(TAG(Offered), CADDR(Arguments));
  return CAR(Offered);
}

/// Has the next lookup of `Name` in `Frame` find `Function`.
void offer(SEXP Name, SEXP Function, SEXP Frame) {
  SEXP Offered = PROTECT(Rf_cons(Function, R_NilValue));
  SET_TAG(Offered, Name);
  SEXP Code = PROTECT(externalCall(takeOffer, {Offered, Frame}));
  R_MakeActiveBinding(Name, PROTECT(makeClosure(R_NilValue, Code, R_BaseEnv)), Frame);
  UNPROTECT(3);
}

SEXP evaluateCall(const char *Function, SEXP Argument, SEXP Frame) {
  SEXP Call =
      Argument ? Rf_lang2(baseFunction(Function), Argument) : Rf_lang1(baseFunction(Function));
  SEXP Value = Rf_eval(PROTECT(Call), Frame);
  UNPROTECT(1);
  return Value;
}

} // namespace

SEXP redirectCall(SEXP /*Call*/, SEXP /*Operator*/, SEXP Arguments, SEXP Environment) {
  auto &Exchange = Hook::in<Redirection>(Arguments);
  return twinOf(Exchange, Rf_findFun(CAR(sourceOf(Exchange.At)), Environment));
}

SEXP redirectValue(SEXP /*Call*/, SEXP /*Operator*/, SEXP Arguments, SEXP Environment) {
  auto &Exchange = Hook::in<Redirection>(Arguments);
  return withVisibility(twinOf(Exchange, Rf_eval(sourceOf(Exchange.At), Environment)), true);
}

SEXP redirectResult(SEXP /*Call*/, SEXP /*Operator*/, SEXP Arguments, SEXP /*Environment*/) {
  return withVisibility(twinOf(Hook::in<Redirection>(Arguments), CADDR(Arguments)), true);
}

// The formula's calls are made from an environment of its own, whose bindings give the twins.
SEXP redirectFormula(SEXP /*Call*/, SEXP /*Operator*/, SEXP Arguments, SEXP Environment) {
  static SEXP Name = Rf_install(".Environment");
  SEXP Formula = PROTECT(Rf_eval(sourceOf(Hook::in<Hook>(Arguments).At), Environment));
  if (TYPEOF(Formula) == LANGSXP && Rf_getAttrib(Formula, Name) == Environment) {
    SEXP Inner = PROTECT(R_NewEnv(Environment, FALSE, 0)), Rest = CADDR(Arguments);
    for (; Rest != R_NilValue; Rest = CDR(Rest)) {
      R_MakeActiveBinding(TAG(Rest), PROTECT(makeClosure(R_NilValue, CAR(Rest), Environment)),
                          Inner);
      UNPROTECT(1);
    }
    Rf_setAttrib(Formula, Name, Inner);
    UNPROTECT(1);
  }
  UNPROTECT(1);
  return withVisibility(Formula, true);
}

SEXP redirectStandard(SEXP /*Call*/, SEXP /*Operator*/, SEXP Arguments, SEXP Environment) {
  auto &Exchange = Hook::in<Redirection>(Arguments);
  SEXP Name = CAR(sourceOf(Exchange.At)), Found = Rf_findFun(Name, Environment);
  if (Found != standardFunction(Name, "base"))
    return Found;
  if (!Exchange.Substitute) {
    const bool Repeats = isCallWith(Exchange.At, trait::Repeats);
    SEXP Code =
        PROTECT(Repeats ? externalCall(redirectResult, {CADR(Arguments), Rf_install("made")})
                        : externalCall(bindQuickly, {Rf_install("args"), Rf_install("what"),
                                                     Rf_install("envir")}));
    Exchange.Substitute = CAR(
        Exchange.Owner.keep(callPackage(Repeats ? "with_twin" : "with_shortcut", {Found, Code})));
    UNPROTECT(1);
  }
  return Exchange.Substitute;
}

SEXP offerMethod(SEXP /*Call*/, SEXP /*Operator*/, SEXP Arguments, SEXP Environment) {
  auto &Exchange = Hook::in<Redirection>(Arguments);
  Exchange.Owner.function().vacate(Environment); // UseMethod() will jump out.
  SEXP First = TAG(Exchange.Owner.Native.Formals),
       GenericName = Rf_install(Exchange.At[0].Name.c_str());
  if (Rf_asLogical(evaluateCall("missing", First, Environment)))
    return R_NilValue;
  SEXP Object = Rf_eval(First, Environment);
  SEXP Caller = PROTECT(evaluateCall("parent.frame", nullptr, Environment));
  SEXP Classes = PROTECT(evaluateCall(".class2", First, Environment));
  SEXP Generic = findFunction(parentOf(Environment), GenericName, false);
  const bool IsPlain =
      Generic && TYPEOF(Generic) == CLOSXP && !Rf_isS4(Object) && Caller != R_EmptyEnv;
  SEXP Name = nullptr, Method = IsPlain ? R_UnboundValue : nullptr;
  for (R_xlen_t I = 0; I <= XLENGTH(Classes) && Method == R_UnboundValue; ++I) {
    Name = methodName(CHAR(PRINTNAME(GenericName)),
                      I < XLENGTH(Classes) ? Rf_translateChar(STRING_ELT(Classes, I)) : "default");
    Method = methodNamed(Name, Caller, environmentOf(Generic));
  }
  if (!Method || R_EnvironmentIsLocked(Caller) || R_existsVarInFrame(Caller, Name))
    Method = R_NilValue;
  if (SEXP Twin = twinOf(Exchange, Method); Twin != Method)
    offer(Name, Twin, Caller);
  UNPROTECT(2);
  return R_NilValue;
}

} // namespace rcc
