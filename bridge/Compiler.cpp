#include "bridge/Compiler.h"

#include "bridge/RApi.h"
#include "bridge/Strings.h"
#include "bridge/modules/CallR.h"
#include "runtime/Cache.h"
#include "runtime/offload/Offload.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

#include <R_ext/Utils.h>
#include <dlfcn.h>

using namespace llvm;

namespace rcc {
namespace {

using service::Reply;
using service::Request;

/// R looks at the clock for setTimeLimit() only on every sixth check. A signal ends a wait at once.
constexpr std::chrono::milliseconds CheckInterval(10);

/// The package installs `rcc` beside this library.
service::Program installedCompiler() {
  Dl_info Own{};
  dladdr(reinterpret_cast<void *>(installedCompiler), &Own);
  return {
      sys::path::parent_path(Own.dli_fname).str() + "/rcc",
#include "CompilerIdentity.inc"
  };
}

Expected<Reply> wait(service::Job &Work) {
  while (!Work.poll(CheckInterval))
    callR(R_CheckUserInterrupt);
  return Work.take();
}

Expected<std::string> outputOf(Expected<Reply> Answer) {
  if (!Answer)
    return Answer.takeError();
  if (!Answer->Output)
    return createStringError(Answer->Diagnostics);
  return std::move(*Answer->Output);
}

/// All that this folder offers to compiled code, but for rcc_call_r().
std::vector<HostSymbol> regionSymbols() {
  std::vector<HostSymbol> Symbols = callbackSymbols();
  append_range(Symbols, generatorSymbols());
  append_range(Symbols, listSymbols());
  append_range(Symbols, matrixSymbols());
  append_range(Symbols, runSymbols());
  append_range(Symbols, stringSymbols());
  return Symbols;
}

/// The one loader of this process.
Expected<Loader &> processLoader() {
  // Never destroyed: R may finalise a compiled function after this library's statics are gone.
  static Loader *Instance = nullptr;
  if (!Instance) {
    std::vector<HostSymbol> Symbols = regionSymbols();
    append_range(Symbols, modules::expressionSymbols());
    Expected<std::unique_ptr<Loader>> Created = Loader::create(std::move(Symbols));
    if (!Created)
      return Created.takeError();
    Instance = Created->release();
  }
  return *Instance;
}

/// It is looked up for each use, so that a change to the environment variables takes effect.
Cache diskCache() {
  const char *Directory = nullptr;
  double Limit = 0;
  callR([&] {
    SEXP Settings = callPackage("cache_settings", {});
    Directory = CHAR(STRING_ELT(VECTOR_ELT(Settings, 0), 0));
    Limit = REAL_ELT(VECTOR_ELT(Settings, 1), 0);
  });
  return {Directory, static_cast<std::uint64_t>(Limit)};
}

/// Links the machine code that `Asked` asks for, which may have been made earlier.
Expected<std::unique_ptr<LoadedModule>> loadCached(const Request &Asked) {
  const Cache Disk = diskCache();
  const std::string Key = Cache::keyOf({Asked.toBytes()});
  std::optional<std::string> Bytes = Disk.find(Key);
  std::optional<service::Job> Work;
  if (!Bytes)
    Work.emplace(installedCompiler(), Asked);
  Expected<Loader &> JIT = processLoader(); // The first is made while the compiler starts.
  if (!JIT)
    return JIT.takeError();
  if (Work) {
    if (Error Failure = outputOf(wait(*Work)).moveInto(Bytes))
      return Failure;
    Disk.store(Key, *Bytes);
  }
  std::optional<MachineCode> Code = MachineCode::fromBytes(*Bytes);
  return Code ? JIT->link(std::move(*Code)) : createStringError("its machine code is unreadable");
}

} // namespace

Expected<Reply> askCompiler(Request Asked) {
  service::Job Work(installedCompiler(), std::move(Asked));
  return wait(Work);
}

Expected<std::unique_ptr<LoadedModule>> loadBitcode(StringRef Bitcode, bool ForDevice) {
  requireStackToCompile();
  return loadCached(
      {.Wanted = Request::CompileBitcode, .Text = Bitcode.str(), .ForDevice = ForDevice});
}

Expected<std::unique_ptr<LoadedModule>> compileAndLoad(const std::string &Source, bool ForDevice) {
  return loadCached({Request::CompileRegion, Source, 3, ForDevice});
}

std::optional<std::size_t> findRegionImport(const LoadedModule &Code) {
  const std::vector<HostSymbol> Reserved = regionSymbols();
  for (std::size_t Position = 0; Position < Code.Imports.size(); ++Position)
    if (any_of(Reserved,
               [&](const HostSymbol &Each) { return Code.Imports[Position] == Each.Name; }))
      return Position;
  return std::nullopt;
}

std::shared_ptr<DeviceModule> deviceSideOf(const LoadedModule &Code, const Target &Where) {
  const Cache Disk = diskCache();
  auto KeyOf = [](const std::string &Program) { return Cache::keyOf({"OpenCL", Program}); };
  return std::make_shared<DeviceModule>(
      Code, Where,
      device::BinaryStore{[=](const std::string &Program) { return Disk.find(KeyOf(Program)); },
                          [=](const std::string &Program, const std::string &Binary) {
                            Disk.store(KeyOf(Program), Binary);
                          }});
}

Expected<std::string> compileToText(const std::string &Source, StringRef Kind) {
  const bool ForDevice = Kind == "opencl" || Kind == "ptx";
  return outputOf(askCompiler({Request::ShowRegion, Source, 3, ForDevice, Kind.str()}));
}

void requireStackToCompile() {
  constexpr std::size_t Needed = 512U << 10U;
  callR([] { R_CheckStack2(Needed); });
}

} // namespace rcc
