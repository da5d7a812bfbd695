// GeneralCalls.cpp: how the general version calls functions.
//
// R does the calling, so argument matching, promises and dispatch are R's own. What changes is the
// code that R is given. An argument that needs code becomes a call back into the general version,
// and a closure is replaced by one with the same formals whose body activates its compiled form.
#include "bridge/tiering/GeneralCalls.h"

#include "bridge/profile/Results.h"
#include "bridge/r/Reader.h"
#include "bridge/tiering/Calls.h"
#include "bridge/tiering/General.h"
#include "bridge/tiering/Offer.h"
#include "frontend/syntax/Builtin.h"

namespace rcc {
namespace {

/// The promise may outlive its compiled function, or be saved. So it has the argument's source too.
SEXP forceArgument(SEXP /*Call*/, SEXP /*Operator*/, SEXP Arguments, SEXP Environment) {
  SEXP Argument = CADDR(Arguments), Value = nullptr;
  auto *Code = static_cast<CompiledFunction *>(R_ExternalPtrAddr(CADR(Arguments)));
  if (!Code)
    return Rf_eval(CADR(Argument), Environment);
  return fromR([&] {
    const Session::Use Running(Code->Owner);
    callR([&] {
      CallFrame Frame{Code, Environment, PROTECT(Rf_cons(R_NilValue, R_NilValue))};
      Value = evaluateArgument(Frame, *Code->function().Nodes[Rf_asInteger(CAR(Argument))]);
      UNPROTECT(1);
    });
    return Value;
  });
}

SEXP runCallee(SEXP /*Call*/, SEXP /*Operator*/, SEXP Arguments, SEXP Environment) {
  CompiledFunction &Code = compiledOf(Arguments);
  SEXP Value = fromR([&] { return runCall(Code.Owner, Code.Source, Environment); });
  return Value ? Value : Rf_eval(CDR(Code.Source), Environment);
}

/// A stand-in for `Function` that runs it compiled, or `Function` itself if there can be none.
SEXP compiledForm(CompiledFunction &Caller, SEXP Function, bool IsNeeded = false) {
  if (TYPEOF(Function) != CLOSXP || environmentOf(Function) == R_BaseNamespace)
    return Function;
  PROTECT(Function);
  SEXP Body = fromR([&]() -> SEXP {
    Session &Owner = Caller.Owner;
    Scopes Around;
    Around[0] = environmentOf(Function);
    CompiledFunction &Callee =
        Owner.resolve(Owner.codeOf(Function), Program::Preview, Around, nullptr);
    if (const std::optional<Refusal> &Why = Callee.Whole.refusal()) {
      refuse(Owner, {Why->At, Owner.Anchor, Why->Reason});
      return nullptr;
    }
    if (const Effects &Does = Callee.function().Does;
        !Owner.Options.IsStrict && !IsNeeded && !Does.Loops && !Does.Declares)
      return nullptr;
    if (!Callee.StandIn) {
      SEXP Call = nullptr;
      callR([&] { Call = externalCall(runCallee, Callee.Pointer, R_NilValue); });
      Callee.StandIn = Owner.keep(Call);
    }
    return Callee.StandIn;
  });
  SEXP Form = Body ? makeClosure(formalsOf(Function), Body, environmentOf(Function)) : Function;
  UNPROTECT(1);
  return Form;
}

/// The FUN of sapply() and its kind. It is looked up as match.fun() would.
SEXP appliedFunction(SEXP /*Call*/, SEXP /*Operator*/, SEXP Arguments, SEXP Environment) {
  CompiledFunction &Code = compiledOf(Arguments);
  const Node &N = *Code.function().Nodes[Rf_asInteger(CAR(CADDR(Arguments)))];
  SEXP Value = Rf_eval(sourceOf(N), Environment);
  if ((Rf_isString(Value) && XLENGTH(Value) == 1) || Rf_isSymbol(Value))
    return Value;
  if (Rf_isFunction(Value))
    return compiledForm(Code, Value);
  SEXP Name = PROTECT(Rf_ScalarString(PRINTNAME(sourceOf(N))));
  SEXP Search = PROTECT(
      Rf_lang5(baseFunction("get"), Name, Environment, Environment, Rf_mkString("function")));
  Value = Rf_eval(Search, R_BaseEnv);
  UNPROTECT(2);
  return compiledForm(Code, Value);
}

/// A promise's code names its routine, since an address would not survive being saved.
SEXP promiseCode(SEXP Pointer, SEXP Argument) {
  static SEXP External = baseFunction(".External2"), Routine = nullptr;
  if (!Routine)
    R_PreserveObject(Routine = callPackage("routine_code", {Rf_install("C_force_argument")}));
  return Rf_lang4(External, Routine, Pointer, Argument);
}

/// `N`'s call, with the arguments that need code replaced. For a target, the variable stays.
SEXP withPromises(CompiledFunction &Code, const Node &N, bool IsTarget) {
  SEXP Call = PROTECT(Rf_shallow_duplicate(sourceOf(N))), Cell = CDR(Call);
  for (std::size_t Position = 0; Position < N.size(); ++Position, Cell = CDR(Cell)) {
    const Node &Part = N[Position];
    bool IsCompiledFunction =
        Part.IsAppliedFunction && !Part.Row && Part.Is != Form::String && Part.Is != Form::Empty;
    if (IsTarget && Position == 0 && Part.needsCode()) {
      SETCAR(Cell, withPromises(Code, Part, true));
    } else if (IsCompiledFunction || Part.needsCode()) {
      SEXP Argument = PROTECT(Rf_list2(Rf_ScalarInteger(Part.Id), sourceOf(Part)));
      SETCAR(Cell, IsCompiledFunction ? externalCall(appliedFunction, Code.Pointer, Argument)
                                      : promiseCode(Code.Pointer, Argument));
      UNPROTECT(1);
    }
  }
  UNPROTECT(1);
  return Call;
}

SEXP preparedCall(CompiledFunction &Code, const Node &N, bool IsTarget = false) {
  if (VECTOR_ELT(Code.Calls, N.Id) == R_NilValue)
    SET_VECTOR_ELT(Code.Calls, N.Id, withPromises(Code, N, IsTarget));
  return VECTOR_ELT(Code.Calls, N.Id);
}

/// Null if the call is of the builtin that was expected; else the function to call.
SEXP otherFunction(const CallFrame &Frame, const Node &N) {
  if (!N.Package.empty())
    return nullptr;
  SEXP Symbol = CAR(sourceOf(N)), Function = Rf_findFun(Symbol, Frame.Environment);
  if (!N.Row)
    return Function;
  // A row's name is a string literal.
  SEXP Name =
      N.Name == N.Row->Name
          ? Symbol
          : Rf_install(N.Row->Name.data()); // NOLINT(bugprone-suspicious-stringview-data-usage)
  return Function == standardFunction(Name, N.Row->package()) ? nullptr : Function;
}

/// A function that is not compiled may look at its arguments' code, so it gets the original. In an
/// open program it may also count frames, and R itself evaluates whatever is returned.
SEXP callAsWritten(CallFrame &Frame, SEXP Call) {
  if (Frame.Code->Whole.isOpen())
    return Rf_eval(Call, Frame.Environment);
  SEXP Both = Rf_eval(PROTECT(Rf_lang2(baseFunction("withVisible"), Call)), Frame.Environment);
  UNPROTECT(1);
  Frame.IsVisible = Rf_asLogical(VECTOR_ELT(Both, 1)) == TRUE;
  return VECTOR_ELT(Both, 0);
}

void noteAnchor(const CallFrame &Frame, const Node &N) {
  if (Session &Owner = Frame.Code->Owner; Owner.Root && Frame.Code->Source == Owner.Root->Source)
    Owner.Anchor = &N;
}

} // namespace

std::vector<R_ExternalMethodDef> generalExternals() {
  return {{"force_argument", routine(forceArgument), 2}};
}

CompiledFunction &compiledOf(SEXP Arguments) {
  auto *Code = static_cast<CompiledFunction *>(R_ExternalPtrAddr(CADR(Arguments)));
  if (!Code)
    Rf_error("the compiled function that this code belongs to no longer exists");
  return *Code;
}

void replace(CallFrame &Frame, const Node &Assignment, SEXP Value) {
  SEXP Target = preparedCall(*Frame.Code, Assignment[0], true);
  SEXP Call = PROTECT(Rf_lang3(CAR(sourceOf(Assignment)), Target, quoted(Value)));
  evaluateOnce(Call, Frame.Environment);
  UNPROTECT(1);
}

bool isStillBuiltin(const CallFrame &Frame, const Node &Call) {
  return !otherFunction(Frame, Call);
}

SEXP evaluateOnce(SEXP Call, SEXP Environment) {
  SEXP Result = Rf_eval(Call, Environment);
  for (SEXP Cell = CDR(Call); Cell != R_NilValue; Cell = CDR(Cell))
    SETCAR(Cell, R_NilValue);
  return Result;
}

SEXP callDeclared(CallFrame &Frame, const Node &N, bool IsResult) {
  Frame.IsVisible = true;
  SEXP Value = PROTECT(IsResult ? callAsWritten(Frame, codeToEvaluate(N))
                                : Rf_eval(codeToEvaluate(N), Frame.Environment));
  checkDeclared(N, Value);
  profileResult(*Frame.Code, N, Value);
  UNPROTECT(1);
  return Value;
}

SEXP callLazily(CallFrame &Frame, const Node &N) {
  CompiledFunction &Code = *Frame.Code;
  noteAnchor(Frame, N);
  SEXP Call = preparedCall(Code, N), Function = otherFunction(Frame, N);
  if (!Function) {
    SEXP Result = Rf_eval(Call, Frame.Environment);
    Frame.IsVisible = !N.Row->has(trait::Invisible);
    return Result;
  }
  SEXP Callee = compiledForm(Code, Function, /*IsNeeded=*/N.Does.Declares);
  if (Callee == Function)
    return callAsWritten(Frame, sourceOf(N));
  SEXP Arguments = CDR(Code.Owner.Options.IsStrict || N.Does.Declares ? Call : sourceOf(N));
  SEXP Made = PROTECT(Rf_lcons(Callee, Arguments));
  // traceback() shows the call, so it has the callee's name if it can.
  if (SEXP Name = CAR(Call); Rf_isSymbol(Name) && tryOffer(Name, Callee, Frame.Environment))
    SETCAR(Made, Name);
  SEXP Result = Rf_eval(Made, Frame.Environment);
  UNPROTECT(1);
  Frame.IsVisible = Code.Owner.WasVisible;
  return Result;
}

} // namespace rcc
