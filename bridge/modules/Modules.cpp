// Modules.cpp: a module hangs from an external pointer, its handle, which also holds the bitcode
// and the name. After serialize() only these two are left, and the first use loads the module
// again.
#include "bridge/modules/Modules.h"

#include "bridge/compiler/Compiler.h"
#include "bridge/devices/DeviceArrays.h"
#include "bridge/modules/Instance.h"
#include "bridge/modules/Run.h"
#include "reflection/Findings.h"
#include "reflection/Wording.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace rcc {
using namespace modules;

namespace {

StringRef bytesOf(SEXP Raw) { return {elementsOf(Raw), static_cast<size_t>(XLENGTH(Raw))}; }

Error checkImports(const LoadedModule &Code) {
  const std::optional<std::size_t> Found = findRegionImport(Code);
  if (!Found)
    return Error::success();
  const std::string &Place = Code.ImportedAt.at(*Found);
  return createStringError("the module uses '" + Code.Imports[*Found] + "'" +
                           (Place.empty() ? "" : " at " + Place) +
                           ", which only code compiled from R may call");
}

Expected<std::unique_ptr<LoadedModule>> loadChecked(StringRef Bitcode, bool ForDevice) {
  Expected<std::unique_ptr<LoadedModule>> Loaded = loadBitcode(Bitcode, ForDevice);
  if (Loaded)
    if (Error Failure = checkImports(**Loaded))
      return Failure;
  return Loaded;
}

void unload(SEXP Handle) {
  delete static_cast<Instance *>(R_ExternalPtrAddr(Handle));
  R_ClearExternalPtr(Handle);
}

/// The attribute of a handle that says where the module's R expressions are evaluated.
SEXP homeName() {
  static SEXP Name = Rf_install("home");
  return Name;
}

/// The attribute that holds the ids of its devices. A handle without it is for the CPU.
SEXP deviceName() {
  static SEXP Name = Rf_install("device");
  return Name;
}

bool callsR(const LoadedModule &Code) {
  return any_of(expressionSymbols(),
                [&](const HostSymbol &Symbol) { return is_contained(Code.Imports, Symbol.Name); });
}

void initialize(Instance &Module) {
  Module.InR.serve([&] {
    const DeviceCall Away(Module.OnDevice.get());
    runCompiled([&] { Module.Code->initialize(); });
    Away.fetchAll();
    Away.check();
    return R_NilValue;
  });
}

} // namespace

Instance &instanceOf(SEXP Handle) {
  if (void *Existing = R_ExternalPtrAddr(Handle))
    return *static_cast<Instance *>(Existing);
  const std::shared_ptr<const Target> Where = targetOf(attribute(Handle, deviceName()));
  Expected<std::unique_ptr<LoadedModule>> Code =
      loadChecked(bytesOf(R_ExternalPtrProtected(Handle)), Where != nullptr);
  if (!Code)
    signalError("rcc_module_error", "Cannot load " + stringAt(R_ExternalPtrTag(Handle), 0).str() +
                                        ": " + toString(Code.takeError()) + ".");
  if (!callsR(**Code)) // It would be kept alive, and be saved with the module, for nothing.
    setAttribute(Handle, homeName(), R_NilValue);
  SEXP Home = attribute(Handle, homeName());
  std::shared_ptr<DeviceModule> OnDevice = Where ? deviceSideOf(**Code, *Where) : nullptr;
  auto Module = std::make_unique<Instance>(std::move(*Code), OnDevice,
                                           Rf_isEnvironment(Home) ? Home : R_GlobalEnv);
  applyFindings(Module->Code->RoutineFindings, Module->Interface);
  initialize(*Module);
  callR([&] { R_RegisterCFinalizerEx(Handle, unload, FALSE); });
  R_SetExternalPtrAddr(Handle, Module.get());
  return *Module.release();
}

namespace {

/// A list of `bitcode`, which is NULL after an error, and `diagnostics`.
SEXP compileModule(SEXP Path, SEXP Source, SEXP ForDevice) {
  return fromR([&]() -> SEXP {
    service::Reply Result;
    if (Error Failure = askCompiler({.Wanted = service::Request::CompileFile,
                                     .Text = bytesOf(Source).str(),
                                     .ForDevice = LOGICAL_ELT(ForDevice, 0) != 0,
                                     .Paths = {stringAt(Path, 0).str()}})
                            .moveInto(Result))
      Result.Diagnostics = toString(std::move(Failure));
    Protected List(newList({"bitcode", "diagnostics"}));
    SET_VECTOR_ELT(List, 0, Result.Output ? newRaw(*Result.Output) : R_NilValue);
    SET_VECTOR_ELT(List, 1, newString(Result.Diagnostics));
    return List;
  });
}

/// `Name` is how errors refer to the module.
SEXP openModule(SEXP Bitcode, SEXP Name, SEXP Home, SEXP Ids) {
  SEXP Handle = PROTECT(R_MakeExternalPtr(nullptr, Name, Bitcode));
  Rf_setAttrib(Handle, homeName(), Home);
  Rf_setAttrib(Handle, deviceName(), Ids);
  fromR([&] {
    instanceOf(Handle);
    return R_NilValue;
  });
  UNPROTECT(1);
  return Handle;
}

SEXP describeExport(const RExport &Export) {
  constexpr StringLiteral Kinds[] = {"variable", "constant",  "function",
                                     "kernel",   "reduction", "struct"};
  const bool IsVariable = Export.Kind == RExport::Variable || Export.Kind == RExport::Constant;
  std::vector<std::string> Required, Optional;
  for (const Formal &Each : Export.Formals)
    (Each.IsOptional ? Optional : Required).push_back(Each.Name);
  const std::pair<std::string, std::vector<std::string>> Fields[] = {
      {"name", {Export.Name}},
      {"kind", {Kinds[Export.Kind].str()}},
      {"required", Required},
      {"optional", Optional},
      {"results", Export.results()},
      {"holds", {IsVariable && Export.Obstacle.empty() ? describeDeclared(Export.Type) : ""}},
      {"returns", {Export.isRoutine() ? Export.Inferred.Wording : ""}},
      {"obstacle", {Export.Obstacle}}};
  Protected List(newList(to_vector(make_first_range(Fields))));
  for (auto [Position, Field] : enumerate(Fields))
    SET_VECTOR_ELT(List, Position, newNames(Field.second));
  return List;
}

SEXP listExports(SEXP Handle) {
  return fromR([&]() -> SEXP {
    const std::vector<RExport> &Interface = instanceOf(Handle).Interface;
    Protected List(newVector(VECSXP, std::ssize(Interface)));
    for (auto [Position, Export] : enumerate(Interface))
      SET_VECTOR_ELT(List, Position, describeExport(Export));
    return List;
  });
}

/// The text of the R file that the module was made from, or NULL.
SEXP sourceInR(SEXP Handle) {
  return fromR([&] {
    const RecordedPragma *Source = instanceOf(Handle).Code->Records.pragma(RSourcePragma);
    return Source ? newString(Source->Value) : R_NilValue;
  });
}

/// NULL unless the module was loaded for a device.
SEXP explainModule(SEXP Handle) {
  return fromR([&] {
    const Instance &Module = instanceOf(Handle);
    return Module.OnDevice ? describeLaunches(*Module.OnDevice) : R_NilValue;
  });
}

/// Takes the handle, the export's position from 1, and its arguments.
SEXP useExport(SEXP Call) {
  for (SEXP Rest = CDR(CDDR(Call)); Rest != R_NilValue; Rest = CDR(Rest))
    if (isDeviceArray(CAR(Rest)))
      SETCAR(Rest, withoutDevice(CAR(Rest)));
  return fromR([&] {
    SmallVector<SEXP, 12> Given;
    for (SEXP Rest = CDR(CDDR(Call)); Rest != R_NilValue; Rest = CDR(Rest))
      Given.push_back(CAR(Rest));
    Instance &Module = instanceOf(CADR(Call));
    return Module.InR.serve([&] { return Module.use(INTEGER_ELT(CADDR(Call), 0) - 1, Given); });
  });
}

} // namespace

std::vector<R_CallMethodDef> moduleCalls() {
  return {{"module_compile", routine(compileModule), 3},
          {"module_open", routine(openModule), 4},
          {"module_exports", routine(listExports), 1},
          {"module_explain", routine(explainModule), 1},
          {"module_r_source", routine(sourceInR), 1}};
}

std::vector<R_ExternalMethodDef> moduleExternals() {
  return {{"module_use", routine(useExport), -1}};
}

} // namespace rcc
