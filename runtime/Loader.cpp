#include "runtime/Loader.h"

#include "runtime/Symbols.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/ExecutionUtils.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/Support/TargetSelect.h"

#include <dlfcn.h>

using namespace llvm;

namespace rcc {
namespace {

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

/// A host may have loaded R privately, and the C library's maths with it, where a search of the
/// process misses them. They are among the dependencies of the library that holds this code.
void searchOwnDependencies(orc::LLJIT &JIT) {
  Dl_info Own{};
  if (dladdr(reinterpret_cast<void *>(searchOwnDependencies), &Own) == 0)
    return;
  if (void *Handle = dlopen(Own.dli_fname, RTLD_LAZY | RTLD_NOLOAD))
    JIT.getProcessSymbolsJITDylib()->addGenerator(
        std::make_unique<orc::DynamicLibrarySearchGenerator>(
            sys::DynamicLibrary(Handle), JIT.getDataLayout().getGlobalPrefix()));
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
  searchOwnDependencies(**JIT);
  return std::unique_ptr<Loader>(new Loader(std::move(*JIT)));
}

Expected<std::unique_ptr<LoadedModule>> Loader::link(MachineCode Code) {
  Expected<orc::JITDylib &> Library = JIT->createJITDylib("module" + std::to_string(++Loaded));
  if (!Library)
    return Library.takeError();
  auto Module = std::make_unique<LoadedModule>(*Library, std::move(Code.Records));
  Module->VectorLines = std::move(Code.VectorLines);
  Module->Imports = std::move(Code.Imports);
  Module->ImportedAt = std::move(Code.ImportedAt);
  Module->RoutineFindings = std::move(Code.RoutineFindings);
  if (Error Failure = JIT->addObjectFile(*Library, MemoryBuffer::getMemBufferCopy(Code.Object)))
    return Failure;
  for (const std::string &Name : Code.Defined)
    if (Error Failure = find(*Module, Name).moveInto(Module->Symbols[Name]))
      return Failure;
  for (const ExportedFunction &Function : Module->Records.Functions)
    Module->Functions.push_back(Module->address<void>(Function.Name));
  return Module;
}

Expected<void *> Loader::find(const LoadedModule &Module, StringRef Symbol) {
  LinkErrors.clear();
  Expected<orc::ExecutorAddr> Address = JIT->lookup(Module.Library, Symbol);
  if (Address)
    return Address->toPtr<void *>();
  std::string Outcome = toString(Address.takeError());
  return createStringError(LinkErrors.empty() ? Outcome : LinkErrors);
}

} // namespace rcc
