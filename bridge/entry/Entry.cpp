// Entry.cpp: the routines that the package's R code calls.
#include "bridge/algebra/MatrixProduct.h"
#include "bridge/classes/FastPaths.h"
#include "bridge/devices/Devices.h"
#include "bridge/entry/AheadOfTime.h"
#include "bridge/entry/Bindings.h"
#include "bridge/entry/Upgrade.h"
#include "bridge/execute/Symbols.h"
#include "bridge/explain/Explain.h"
#include "bridge/explain/ListBuiltins.h"
#include "bridge/explain/ListReasons.h"
#include "bridge/modules/Instance.h"
#include "bridge/modules/Modules.h"
#include "bridge/modules/RoutineTypes.h"
#include "bridge/package/Translate.h"
#include "bridge/profile/Results.h"
#include "bridge/r/ByteCode.h"
#include "bridge/r/Saved.h"
#include "bridge/r/Shield.h"
#include "bridge/tiering/Dispatch.h"
#include "frontend/syntax/Builtin.h"
#include "runtime/Threads.h"

namespace rcc {
namespace {

/// FALSE if byte code is not as ByteCode.h has it.
SEXP initialize(SEXP Template, SEXP Fallback) {
  initializeStubs(Template, Fallback);
  SEXP Sample = Rf_eval(PROTECT(Rf_lang2(baseFunction("unserialize"), Template)), R_BaseEnv);
  UNPROTECT(1);
  SEXP Constants = isByteCode(Sample) ? constantsOf(Sample) : R_NilValue;
  return Rf_ScalarLogical(Rf_xlength(Constants) > 0 &&
                          VECTOR_ELT(Constants, 0) == R_BytecodeExpr(Sample));
}

SEXP jit(SEXP Closure, SEXP Options) {
  SEXP Jitted = withBody(Closure, PROTECT(makeStub(Closure, Options)));
  UNPROTECT(1);
  return Jitted;
}

/// Gives the stub.
SEXP linkSaved(SEXP Closure, SEXP Options) {
  link(Closure, Options);
  return bodyOf(Closure);
}

SEXP stateOrNull(SEXP Object) {
  SEXP State = TYPEOF(Object) == CLOSXP ? stateOf(Object) : nullptr;
  return State ? State : R_NilValue;
}

bool hasCallOf(SEXP Code, SEXP Name, int LevelsLeft) {
  if (TYPEOF(Code) != LANGSXP || LevelsLeft == 0)
    return false;
  bool Found = CAR(Code) == Name;
  for (SEXP Rest = CDR(Code); Rest != R_NilValue && !Found; Rest = CDR(Rest))
    Found = hasCallOf(CAR(Rest), Name, LevelsLeft - 1);
  return Found;
}

SEXP mentions(SEXP Closure, SEXP Name) {
  constexpr int Levels = 400;
  return Rf_ScalarLogical(hasCallOf(R_ClosureExpr(Closure), Name, Levels));
}

/// Tests each of `Names` for a property of R's function that is called so.
template <bool (*Test)(std::string_view)> SEXP askTable(SEXP Names) {
  SEXP Answers = Rf_allocVector(LGLSXP, XLENGTH(Names));
  for (R_xlen_t I = 0; I < XLENGTH(Names); ++I)
    LOGICAL(Answers)[I] = Test(textOf(STRING_ELT(Names, I)));
  return Answers;
}

bool dispatches(std::string_view Name) { return hasTrait(Name, trait::Dispatches); }

bool isPure(std::string_view Name) {
  const Builtin *Row = findBuiltin(Name);
  return Row && Row->isPure() && Row->package() == "base" && !Row->has(trait::Syntactic);
}

/// What call_r() does. It takes the code of `expr`, and the prototype.
SEXP checkValue(SEXP /*Call*/, SEXP /*Operator*/, SEXP Arguments, SEXP Environment) {
  static SEXP Expression = Rf_install("expr");
  SEXP Value = Rf_eval(Expression, Environment); // Its visibility stands, as nothing else is run.
  checkPrototype(Value, CADDR(Arguments), CADR(Arguments));
  return Value;
}

// These take a function whose stub is linked.

/// It takes the function of a block, and the environment to evaluate that in.
SEXP runBlock(SEXP /*Call*/, SEXP /*Operator*/, SEXP Arguments, SEXP /*Environment*/) {
  return runFunction(*entryOf(bodyOf(CADR(Arguments))), CADDR(Arguments));
}

/// Null if the function has not been called.
const Body *latestCallOf(SEXP Closure) {
  const Entry *Linked = entryOf(bodyOf(Closure));
  return Linked->HasRun ? Linked->Code : nullptr;
}

/// NULL if compilation was turned off.
SEXP explainLatest(SEXP Closure) {
  const Body *Called = latestCallOf(Closure);
  return !Called                      ? Rf_allocVector(VECSXP, 0)
         : Called->Native.IsTurnedOff ? R_NilValue
                                      : fromR([&] { return explain(*Called); });
}

SEXP latestTransfers(SEXP Closure) {
  device::Traffic Moved;
  if (const Body *Called = latestCallOf(Closure))
    for (const auto &[Function, Ran] : Called->Native.VersionsRun)
      if (Ran->OnDevice)
        Moved += Ran->OnDevice->Moved;
  return fromR([&] { return describeTraffic(Moved); });
}

SEXP asString(const std::string &Text) {
  SEXP String = nullptr;
  callR([&] { String = Rf_mkString(Text.c_str()); });
  return String;
}

/// NULL if no compiled code ran.
SEXP inspectLatest(SEXP Closure, SEXP What) {
  const Body *Called = latestCallOf(Closure);
  std::string_view Kind = CHAR(Rf_asChar(What));
  return fromR([&] {
    std::optional<std::string> Text =
        Called ? principalSource(*Called, Kind == "ir") : std::nullopt;
    if (!Text)
      return R_NilValue;
    if (Kind != "c" && Kind != "ir")
      if (llvm::Error Failure = compileToText(*Text, Kind).moveInto(*Text))
        throw std::runtime_error(llvm::toString(std::move(Failure)));
    return asString(*Text);
  });
}

SEXP translate(SEXP Closure, SEXP Frame, SEXP Prefix, SEXP ForDevice) {
  Session &Owner = entryOf(bodyOf(Closure))->body().Native;
  return fromR([&] {
    return asString(
        translateFunction(Owner, Frame, CHAR(STRING_ELT(Prefix, 0)), LOGICAL_ELT(ForDevice, 0)));
  });
}

SEXP translateForPackage(SEXP Closure, SEXP Frame, SEXP Stem, SEXP Name) {
  Session &Owner = entryOf(bodyOf(Closure))->body().Native;
  return fromR([&] {
    return asString(
        package::translate(Owner, Frame, CHAR(STRING_ELT(Stem, 0)), textOf(STRING_ELT(Name, 0))));
  });
}

SEXP packageRuntime() {
  return fromR([] {
    llvm::Expected<std::string> Text = portableRuntime();
    return Text ? asString(*Text) : throw std::runtime_error(llvm::toString(Text.takeError()));
  });
}

SEXP isTooLarge(SEXP Body) { return Rf_ScalarLogical(static_cast<bool>(whyTooLarge(Body))); }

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
  registerGates(Library);
  HostSymbols Symbols{.ForAll = modules::expressionSymbols()};
  for (auto *Some : {callbackSymbols, generatorSymbols, listSymbols, fillingSymbols,
                     operationSymbols, cellSymbols, objectSymbols, rootSymbols, targetSymbols,
                     matrixSymbols, runSymbols, stringSymbols})
    llvm::append_range(Symbols.ForRegions, Some());
  provideSymbols(std::move(Symbols));
  std::vector<R_CallMethodDef> Calls = moduleCalls();
  llvm::append_range(Calls, deviceCalls());
  Calls.insert(Calls.end(), {{"initialize", routine(initialize), 2},
                             {"jit", routine(jit), 2},
                             {"link", routine(linkSaved), 2},
                             {"state_of", routine(stateOrNull), 1},
                             {"closures_in", routine(closuresIn), 1},
                             {"exchange_closures", routine(exchangeClosures), 3},
                             {"mentions", routine(mentions), 2},
                             {"dispatches", routine(askTable<dispatches>), 1},
                             {"is_pure", routine(askTable<isPure>), 1},
                             {"explain", routine(explainLatest), 1},
                             {"transfers", routine(latestTransfers), 1},
                             {"inspect", routine(inspectLatest), 2},
                             {"translate", routine(translate), 4},
                             {"translate_for_package", routine(translateForPackage), 4},
                             {"package_runtime", routine(packageRuntime), 0},
                             {"note_warning", routine(Shield::noteWarning), 0},
                             {"is_too_large", routine(isTooLarge), 1},
                             {"set_threads", routine(setThreads), 1},
                             {"routine_types", routine(routineTypes), 3},
                             {"builtins", routine(listBuiltins), 0},
                             {"try_fast_path", routine(classes::tryFastPath), 3},
                             {"count_fast_results", routine(classes::countFastResults), 0},
                             {"reasons", routine(listReasons), 0},
                             {}});
  std::vector<R_ExternalMethodDef> Externals = moduleExternals();
  llvm::append_range(Externals, upgradeExternals());
  Externals.insert(
      Externals.end(),
      {{"check_value", routine(checkValue), 2}, {"run_block", routine(runBlock), 2}, {}});
  R_registerRoutines(Library, nullptr, Calls.data(), nullptr, Externals.data());
  R_useDynamicSymbols(Library, FALSE);
}
