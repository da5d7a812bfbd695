// Entry.cpp: the routines that the package's R code calls.
//
// A compiled function carries an environment, its `state`, with the original function and the
// options. The session hangs from an external pointer in there. That pointer arrives empty in
// another process, and the session is then made again.
#include "bridge/algebra/MatrixProduct.h"
#include "bridge/devices/DeviceArrays.h"
#include "bridge/devices/Devices.h"
#include "bridge/entry/AheadOfTime.h"
#include "bridge/execute/Symbols.h"
#include "bridge/explain/Explain.h"
#include "bridge/explain/ListBuiltins.h"
#include "bridge/modules/Instance.h"
#include "bridge/modules/Modules.h"
#include "bridge/modules/RoutineTypes.h"
#include "bridge/profile/Results.h"
#include "bridge/r/Reader.h"
#include "bridge/r/Shield.h"
#include "bridge/tiering/Calls.h"
#include "bridge/tiering/GeneralCalls.h"
#include "bridge/tiering/Offer.h"
#include "bridge/tiering/Shortcut.h"
#include "runtime/Threads.h"

namespace rcc {
namespace {

enum class Handing : std::uint8_t { Visible, Invisible, Code };

SEXP handedName() {
  static SEXP Name = Rf_install("rccjit.handed");
  return Name;
}

/// Leaves a value, or the code for one, for `result`; or nothing, if it is null. R may run any
/// finalizer before that is called, so it waits on the frame.
void hand(SEXP Frame, SEXP Value, Handing As) {
  if (Value || hasAttributes(Frame)) {
    PROTECT(Value ? Value : R_NilValue);
    Rf_setAttrib(Frame, handedName(),
                 Value ? Rf_list2(Value, Rf_ScalarRaw(static_cast<Rbyte>(As))) : R_NilValue);
    UNPROTECT(1);
  }
}

SEXP field(SEXP State, const char *Name) { return Rf_eval(Rf_install(Name), State); }

Session *existingSession(SEXP State) {
  static SEXP Symbol = Rf_install("session");
  SEXP Pointer = valueIn(State, Symbol);
  return TYPEOF(Pointer) == EXTPTRSXP ? static_cast<Session *>(R_ExternalPtrAddr(Pointer))
                                      : nullptr;
}

void destroySession(SEXP Pointer) {
  delete static_cast<Session *>(R_ExternalPtrAddr(Pointer));
  R_ClearExternalPtr(Pointer);
}

Session &sessionOf(SEXP State) {
  if (Session *Existing = existingSession(State))
    return *Existing;
  callPackage("check_format", {State});
  std::string_view Math = CHAR(Rf_asChar(field(State, "math")));
  const bool IsStrict = Rf_asLogical(field(State, "strict")) == TRUE;
  const bool IsParallel = Rf_asLogical(field(State, "parallel")) == TRUE;
  // Formats 1 and 2 have none.
  SEXP Callbacks =
      R_existsVarInFrame(State, Rf_install("callbacks")) ? field(State, "callbacks") : R_NilValue;
  // Formats 1 to 3 are for the CPU, and no device rounds exactly as R does.
  const bool MayUseDevice = R_existsVarInFrame(State, Rf_install("device")) && Math != "exact";
  SEXP Ids = MayUseDevice ? field(State, "device") : R_NilValue;
  SEXP Kept = PROTECT(Rf_cons(field(State, "original"), R_NilValue));
  SET_TAG(Kept, Callbacks);
  SEXP Pointer = PROTECT(R_MakeExternalPtr(nullptr, R_NilValue, R_NilValue));
  // Through a weak reference, what the session keeps is not serialised, and can refer back to it.
  R_MakeWeakRefC(Pointer, Kept, destroySession, FALSE);
  fromR([&] {
    const MathMode Rounding = Math == "exact"  ? MathMode::Exact
                              : Math == "fast" ? MathMode::Fast
                                               : MathMode::Accurate;
    R_SetExternalPtrAddr(
        Pointer,
        new Session({IsStrict, IsParallel, Rounding, Callbacks, targetOf(Ids)}, Pointer, Kept));
    return R_NilValue;
  });
  Rf_defineVar(Rf_install("session"), Pointer, State);
  UNPROTECT(2);
  return *existingSession(State);
}

/// Null if R is to run the body.
SEXP tryCall(Session &Owner, SEXP Environment) {
  unwrapDeviceArrays(formalsOf(Owner.original()), Environment);
  if (SEXP Value = repeatLatestCall(Owner, Environment))
    return Value;
  return fromR([&] {
    if (Owner.Depth == 0)
      Owner.beginCall();
    return runCall(Owner, Owner.codeOf(Owner.original()), Environment);
  });
}

SEXP withVisibility(SEXP Value, bool IsVisible) {
  static SEXP Invisible = baseFunction("invisible");
  PROTECT(Value);
  // `.External2` leaves visibility as the last evaluation set it.
  Rf_eval(IsVisible ? R_NilValue : Rf_lang1(Invisible), R_BaseEnv);
  UNPROTECT(1);
  return Value;
}

/// Whether the option `rccjit.enabled` is FALSE. The record for jit_explain() then says so.
bool isTurnedOff(Session &Owner) {
  static SEXP Name = Rf_install("rccjit.enabled");
  SEXP Option = Rf_GetOption1(Name);
  if (Option == R_NilValue || Rf_asLogical(Option) != FALSE)
    return false;
  if (Owner.Depth == 0)
    Owner.beginCall();
  Owner.IsTurnedOff = true;
  return true;
}

/// The whole body of a function that is only outlined: see rpkg/R/bytecode.R.
SEXP call(SEXP /*Call*/, SEXP /*Operator*/, SEXP Arguments, SEXP Environment) {
  static SEXP Done = Rf_install("is_done"), Complete = Rf_install("complete"),
              Outlined = Rf_install("outlined");
  Session &Owner = sessionOf(CADR(Arguments));
  if (isTurnedOff(Owner))
    return Rf_eval(R_ClosureExpr(Owner.original()), Environment);
  SEXP Later = CADDR(Arguments);
  if (valueIn(Later, Done) == R_NilValue) {
    if (SEXP Value = tryCall(Owner, Environment))
      return withVisibility(Value, Owner.WasVisible);
    callPackage("complete_outline", {Later});
  }
  SEXP Body = bodyOf(valueIn(Later, Complete));
  trySetBody(valueIn(Later, Outlined), Body);
  return Rf_eval(Body, Environment);
}

/// TRUE if `result` will give the value of the call.
SEXP enter(SEXP /*Call*/, SEXP /*Operator*/, SEXP Arguments, SEXP Environment) {
  Session &Owner = sessionOf(CADR(Arguments));
  if (isTurnedOff(Owner)) {
    const bool MayRunHere = Rf_asLogical(callPackage("runs_in_routine", {Owner.original()}));
    hand(Environment, MayRunHere ? R_ClosureExpr(Owner.original()) : nullptr, Handing::Code);
    return Rf_ScalarLogical(MayRunHere);
  }
  SEXP Value = tryCall(Owner, Environment);
  hand(Environment, Value, Owner.WasVisible ? Handing::Visible : Handing::Invisible);
  return Rf_ScalarLogical(Value != nullptr);
}

/// TRUE if R is to run the statement. A result is then what is left of a `for` loop's sequence, and
/// otherwise the value that the function returns.
SEXP region(SEXP /*Call*/, SEXP /*Operator*/, SEXP Arguments, SEXP Environment) {
  Session &Owner = sessionOf(CADR(Arguments));
  int Number = Rf_asInteger(CADDR(Arguments));
  llvm::ArrayRef Path(INTEGER_RO(CADDDR(Arguments)), XLENGTH(CADDDR(Arguments)));
  Activation::Outcome Ending{};
  SEXP Value = fromR([&] {
    SEXP Result = nullptr;
    Ending = runRegion(Owner, Number, Path, Environment, Result);
    return Result;
  });
  hand(Environment, Value,
       Ending != Activation::Returned || Owner.WasVisible ? Handing::Visible : Handing::Invisible);
  return Rf_ScalarLogical(Ending >= Activation::DeclinedAtStart);
}

SEXP hasResult(SEXP /*Call*/, SEXP /*Operator*/, SEXP /*Arguments*/, SEXP Environment) {
  return Rf_ScalarLogical(Rf_getAttrib(Environment, handedName()) != R_NilValue);
}

SEXP result(SEXP /*Call*/, SEXP /*Operator*/, SEXP /*Arguments*/, SEXP Environment) {
  SEXP Handed = Rf_getAttrib(Environment, handedName()), Value = CAR(Handed);
  const auto As = static_cast<Handing>(RAW_ELT(CADR(Handed), 0));
  SETCAR(Handed, R_NilValue); // So that R no longer counts the reference.
  Rf_setAttrib(Environment, handedName(), R_NilValue);
  // The code is the original function's, which the session keeps.
  return As == Handing::Code ? Rf_eval(Value, Environment)
                             : withVisibility(Value, As == Handing::Visible);
}

/// What call_r() does. It takes the code of `expr`, and the prototype.
SEXP checkValue(SEXP /*Call*/, SEXP /*Operator*/, SEXP Arguments, SEXP Environment) {
  static SEXP Expression = Rf_install("expr");
  SEXP Value = Rf_eval(Expression, Environment); // Its visibility stands, as nothing else is run.
  checkPrototype(Value, CADDR(Arguments), CADR(Arguments));
  return Value;
}

/// NULL if compilation was turned off.
SEXP explainLatest(SEXP State) {
  Session &Owner = sessionOf(State);
  return Owner.IsTurnedOff ? R_NilValue : fromR([&] { return explain(Owner); });
}

SEXP latestTransfers(SEXP State) {
  const Session &Owner = sessionOf(State);
  device::Traffic Moved;
  for (const auto &[Function, Ran] : Owner.VersionsRun)
    if (Ran->OnDevice)
      Moved += Ran->OnDevice->Moved;
  return fromR([&] { return describeTraffic(Moved); });
}

/// The number of the latest call, among those of all compiled functions.
SEXP latestCall(SEXP State) {
  const Session *Owner = existingSession(State);
  return Rf_ScalarReal(Owner ? Owner->Call : 0);
}

/// NULL if no compiled code ran.
SEXP inspectLatest(SEXP State, SEXP What) {
  Session &Owner = sessionOf(State);
  std::string_view Kind = CHAR(Rf_asChar(What));
  return fromR([&] {
    std::optional<std::string> Text = principalSource(Owner, Kind == "ir");
    if (!Text)
      return R_NilValue;
    if (Kind != "c" && Kind != "ir")
      if (llvm::Error Failure = compileToText(*Text, Kind).moveInto(*Text))
        throw std::runtime_error(llvm::toString(std::move(Failure)));
    SEXP String = nullptr;
    callR([&] { String = Rf_mkString(Text->c_str()); });
    return String;
  });
}

SEXP translate(SEXP State, SEXP Frame, SEXP Prefix, SEXP ForDevice) {
  Session &Owner = sessionOf(State);
  return fromR([&] {
    return translateFunction(Owner, Frame, CHAR(STRING_ELT(Prefix, 0)), LOGICAL_ELT(ForDevice, 0));
  });
}

SEXP adopt(SEXP State, SEXP Frame, SEXP Prefix, SEXP Handle, SEXP Position) {
  Session &Owner = sessionOf(State);
  int Index = Rf_asInteger(Position) - 1;
  bool IsAdopted = false;
  fromR([&] {
    IsAdopted =
        adoptVersion(Owner, Frame, CHAR(STRING_ELT(Prefix, 0)), instanceOf(Handle).Code, Index);
    return R_NilValue;
  });
  return Rf_ScalarLogical(IsAdopted);
}

SEXP stateOrNull(SEXP Object) {
  SEXP State = TYPEOF(Object) == CLOSXP ? stateOf(Object) : nullptr;
  return State ? State : R_NilValue;
}

SEXP isTooLarge(SEXP Body) { return Rf_ScalarLogical(!whyTooLarge(Body).empty()); }

SEXP isForCaller(SEXP Closure) { return Rf_ScalarLogical(servesItsCaller(Closure)); }

SEXP setThreads(SEXP Count) {
  int Old = usableThreads();
  setThreadCount(std::clamp(Rf_asInteger(Count), 1, MaxThreads));
  return Rf_ScalarInteger(Old);
}

} // namespace
} // namespace rcc

// NOLINTNEXTLINE(readability-identifier-naming): R looks for this name.
extern "C" __attribute__((visibility("default"))) void R_init_rccjit(DllInfo *Library) {
  using namespace rcc;
  initializeRApi();
  HostSymbols Symbols{.ForAll = modules::expressionSymbols()};
  for (auto *Some :
       {callbackSymbols, generatorSymbols, listSymbols, matrixSymbols, runSymbols, stringSymbols})
    llvm::append_range(Symbols.ForRegions, Some());
  provideSymbols(std::move(Symbols));
  std::vector<R_CallMethodDef> Calls = moduleCalls();
  llvm::append_range(Calls, deviceCalls());
  Calls.insert(Calls.end(), {{"explain", routine(explainLatest), 1},
                             {"transfers", routine(latestTransfers), 1},
                             {"latest_call", routine(latestCall), 1},
                             {"inspect", routine(inspectLatest), 2},
                             {"translate", routine(translate), 4},
                             {"adopt", routine(adopt), 5},
                             {"state_of", routine(stateOrNull), 1},
                             {"transient", routine(transientOf), 1},
                             {"note_warning", routine(Shield::noteWarning), 0},
                             {"is_too_large", routine(isTooLarge), 1},
                             {"serves_its_caller", routine(isForCaller), 1},
                             {"set_threads", routine(setThreads), 1},
                             {"routine_types", routine(routineTypes), 3},
                             {"builtins", routine(listBuiltins), 0},
                             {}});
  std::vector<R_ExternalMethodDef> Externals = moduleExternals();
  llvm::append_range(Externals, generalExternals());
  llvm::append_range(Externals, offerExternals());
  Externals.insert(Externals.end(), {{"enter", routine(enter), 1},
                                     {"region", routine(region), 3},
                                     {"has_result", routine(hasResult), 0},
                                     {"result", routine(result), 0},
                                     {"call", routine(call), 2},
                                     {"check_value", routine(checkValue), 2},
                                     {}});
  R_registerRoutines(Library, nullptr, Calls.data(), nullptr, Externals.data());
  R_useDynamicSymbols(Library, FALSE);
}
