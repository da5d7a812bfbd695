#include "runtime/Loader.h"

#include "metadata/DeviceProgram.h"
#include "metadata/ModuleReader.h"
#include "passes/Pipeline.h"
#include "passes/VectorLines.h"
#include "passes/offload/Redirect.h"
#include "runtime/CallThunks.h"
#include "runtime/Symbols.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace rcc {
namespace {

Error checkTarget(const Module &Module) {
  const Triple &Wanted = Module.getTargetTriple();
  const Triple Here(sys::getProcessTriple());
  if (Wanted.getArch() == Here.getArch() && Wanted.getOS() == Here.getOS())
    return Error::success();
  return createStringError("the module is for another architecture: it was compiled for '" +
                           Wanted.str() + "', and this is '" + Here.str() + "'");
}

/// Says which symbols are missing in the user's terms, and anything else in LLVM's.
std::string explainLinkFailure(Error Failure) {
  return toString(handleErrors(std::move(Failure), [](const orc::SymbolsNotFound &Missing) {
    std::set<std::string> Names;
    for (const orc::SymbolStringPtr &Name : Missing.getSymbols())
      Names.insert((*Name).str());
    return createStringError("the module uses '" + join(Names, "', '") +
                             "', which neither it nor this process defines");
  }));
}

/// A module that has been read and optimised for this CPU.
struct Prepared {
  ParsedModule Parsed;
  HostTarget Host;
  std::set<unsigned> VectorLines;
};

Expected<Prepared> prepare(StringRef Bitcode, std::optional<unsigned> Level, LLVMContext &Context,
                           bool ForDevice = false) {
  Expected<ParsedModule> Parsed = readModule({Bitcode, "module"}, Context);
  if (!Parsed)
    return Parsed.takeError();
  if (Error Failure = checkTarget(*Parsed->Module))
    return Failure;
  if (ForDevice)
    redirectToDevice(*Parsed->Module, readDeviceProgram(*Parsed->Module));
  addCallThunks(*Parsed->Module, Parsed->Records);
  Expected<HostTarget> Host = HostTarget::create(Level.value_or(Parsed->OptimizationLevel));
  if (!Host)
    return Host.takeError();
  Host->optimize(*Parsed->Module);
  std::set<unsigned> VectorLines = findVectorLines(*Parsed->Module);
  StripDebugInfo(*Parsed->Module);
  return Prepared{std::move(*Parsed), std::move(*Host), std::move(VectorLines)};
}

} // namespace

void LoadedModule::initialize() const {
  if (auto *Init = address<void()>(InitSymbol); Init && Records.HasInit)
    Init();
}

LoadedModule::~LoadedModule() {
  if (auto *Finalize = address<void()>(FinalizeSymbol))
    Finalize();
  consumeError(Library.getExecutionSession().removeJITDylib(Library));
}

Loader::Loader(std::unique_ptr<orc::LLJIT> JIT) : JIT(std::move(JIT)) {
  this->JIT->getExecutionSession().setErrorReporter(
      [this](Error Failure) { LinkErrors = explainLinkFailure(std::move(Failure)); });
}

Loader::~Loader() = default;

Expected<std::unique_ptr<Loader>> Loader::create(std::vector<HostSymbol> Symbols) {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  Expected<std::unique_ptr<orc::LLJIT>> JIT =
      orc::LLJITBuilder().setPlatformSetUp(orc::setUpInactivePlatform).create();
  if (!JIT)
    return JIT.takeError();
  append_range(Symbols, dialectSymbols());
  orc::SymbolMap Definitions;
  for (const HostSymbol &Symbol : Symbols)
    Definitions[(*JIT)->mangleAndIntern(Symbol.Name)] = {orc::ExecutorAddr::fromPtr(Symbol.Address),
                                                         JITSymbolFlags::Exported};
  if (Error Failure =
          (*JIT)->getProcessSymbolsJITDylib()->define(orc::absoluteSymbols(Definitions)))
    return Failure;
  return std::unique_ptr<Loader>(new Loader(std::move(*JIT)));
}

Expected<MachineCode> Loader::compile(StringRef Bitcode, std::optional<unsigned> Level,
                                      bool ForDevice) {
  LLVMContext Context;
  Context.setDiscardValueNames(true);
  Expected<Prepared> Ready = prepare(Bitcode, Level, Context, ForDevice);
  if (!Ready)
    return Ready.takeError();
  MachineCode Code{.Records = std::move(Ready->Parsed.Records),
                   .VectorLines = std::move(Ready->VectorLines)};
  if (Error Failure = Ready->Host.generateCode(*Ready->Parsed.Module, false).moveInto(Code.Object))
    return Failure;
  for (const GlobalValue &Symbol : Ready->Parsed.Module->global_values()) {
    StringRef Name = GlobalValue::dropLLVMManglingEscape(Symbol.getName());
    if (!Symbol.hasLocalLinkage() && !Symbol.isThreadLocal() && !Name.starts_with("llvm."))
      (Symbol.isDeclarationForLinker() ? Code.Imports : Code.Defined).push_back(Name.str());
  }
  return Code;
}

Expected<std::unique_ptr<LoadedModule>> Loader::link(MachineCode Code) {
  Expected<orc::JITDylib &> Library = JIT->createJITDylib("module" + std::to_string(++Loaded));
  if (!Library)
    return Library.takeError();
  auto Module = std::make_unique<LoadedModule>(*Library, std::move(Code.Records));
  Module->VectorLines = std::move(Code.VectorLines);
  Module->Imports = std::move(Code.Imports);
  if (Error Failure = JIT->addObjectFile(*Library, MemoryBuffer::getMemBufferCopy(Code.Object)))
    return Failure;
  for (const std::string &Name : Code.Defined)
    if (Error Failure = find(*Module, Name).moveInto(Module->Symbols[Name]))
      return Failure;
  for (const ExportedFunction &Function : Module->Records.Functions)
    Module->Functions.push_back(Module->address<void>(Function.Name));
  return Module;
}

Expected<std::unique_ptr<LoadedModule>> Loader::load(StringRef Bitcode,
                                                     std::optional<unsigned> Level) {
  Expected<MachineCode> Code = compile(Bitcode, Level);
  return Code ? link(std::move(*Code)) : Code.takeError();
}

Expected<void *> Loader::find(const LoadedModule &Module, StringRef Symbol) {
  LinkErrors.clear();
  Expected<orc::ExecutorAddr> Address = JIT->lookup(Module.Library, Symbol);
  if (Address)
    return Address->toPtr<void *>();
  std::string Outcome = toString(Address.takeError());
  return createStringError(LinkErrors.empty() ? Outcome : LinkErrors);
}

Expected<std::string> Loader::show(StringRef Bitcode, unsigned Level, bool AsAssembly) {
  LLVMContext Context;
  Expected<Prepared> Ready = prepare(Bitcode, Level, Context);
  if (!Ready)
    return Ready.takeError();
  if (AsAssembly)
    return Ready->Host.generateCode(*Ready->Parsed.Module, true);
  std::string Text;
  raw_string_ostream(Text) << *Ready->Parsed.Module;
  return Text;
}

} // namespace rcc
