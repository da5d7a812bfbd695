#include "bridge/Compiler.h"

#include "backend/Compile.h"
#include "bridge/RApi.h"
#include "bridge/Strings.h"
#include "bridge/modules/CallR.h"
#include "runtime/Cache.h"
#include "runtime/offload/Offload.h"
#include "support/Isolate.h"

#include "llvm/ADT/STLExtras.h"

#include <R_ext/Utils.h>

using namespace llvm;

namespace rcc {
namespace {

unsigned levelOf(Effort Level) { return Level == Effort::Quick ? 0 : 3; }

Expected<std::string> compileRegion(const std::string &Source, Effort Level, bool ForDevice = false,
                                    OutputKind Output = OutputKind::Bitcode) {
  Compilation Result =
      compileDialect("region.c", Source,
                     {.Output = Output,
                      .OptimizationLevel = levelOf(Level),
                      .IncludesDeviceCode = ForDevice,
                      .TrackLines = Level == Effort::Full,
                      // With markers, each guard leaves through cleanups that LLVM must undo.
                      .Flags = {"-disable-lifetime-markers"}});
  if (!Result.Output)
    return createStringError(StringRef(Result.Diagnostics).split('\n').first);
  return std::move(*Result.Output);
}

/// The one loader of this process.
Expected<Loader &> processLoader() {
  // Never destroyed: R may finalise a compiled function after this library's statics are gone.
  static Loader *Instance = nullptr;
  if (!Instance) {
    std::vector<HostSymbol> Symbols = callbackSymbols();
    append_range(Symbols, modules::expressionSymbols());
    append_range(Symbols, generatorSymbols());
    append_range(Symbols, listSymbols());
    append_range(Symbols, matrixSymbols());
    append_range(Symbols, runSymbols());
    append_range(Symbols, stringSymbols());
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

/// Loads what `Compile` makes of `Input`, or what it made earlier. A crash is told after `Blame`.
Expected<std::unique_ptr<LoadedModule>> loadCached(ArrayRef<StringRef> Input, StringRef Blame,
                                                   function_ref<Expected<MachineCode>()> Compile) {
  const Cache Disk = diskCache();
  const std::string Key = Cache::keyOf(Input);
  auto Load = [&]() -> Expected<std::unique_ptr<LoadedModule>> {
    std::optional<MachineCode> Code = MachineCode::fromBytes(Disk.find(Key).value_or(""));
    if (!Code) {
      if (Error Failure = Compile().moveInto(Code))
        return Failure;
      Disk.store(Key, Code->toBytes());
    }
    Expected<Loader &> JIT = processLoader();
    return JIT ? JIT->link(std::move(*Code)) : JIT.takeError();
  };
  std::optional<Expected<std::unique_ptr<LoadedModule>>> Loaded;
  if (Error Crash = runIsolated([&] {
        Loaded = Load();
        return Error::success();
      }))
    return createStringError(Blame + toString(std::move(Crash)));
  return std::move(*Loaded);
}

} // namespace

Expected<std::unique_ptr<LoadedModule>> loadBitcode(StringRef Bitcode, bool ForDevice) {
  return loadCached({ForDevice ? "device bitcode" : "bitcode", Bitcode},
                    "damaged module: LLVM failed on it: ", [&] {
                      return Loader::compile(Bitcode, std::nullopt, ForDevice);
                    });
}

Expected<std::unique_ptr<LoadedModule>> compileAndLoad(const std::string &Source, Effort Level,
                                                       bool ForDevice) {
  return loadCached(
      {ForDevice ? "device C" : "C", std::to_string(levelOf(Level)), Source}, "", [&] {
        Expected<std::string> Bitcode = compileRegion(Source, Level, ForDevice);
        return Bitcode ? Loader::compile(*Bitcode, levelOf(Level), ForDevice) : Bitcode.takeError();
      });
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

Expected<std::string> compileToText(const std::string &Source, Effort Level, StringRef Kind) {
  std::string Text;
  Error Failure = runIsolated([&]() -> Error {
    if (Kind == "opencl" || Kind == "ptx")
      return compileRegion(Source, Level, true,
                           Kind == "ptx" ? OutputKind::PTX : OutputKind::OpenCL)
          .moveInto(Text);
    Expected<std::string> Bitcode = compileRegion(Source, Level);
    return Bitcode ? Loader::show(*Bitcode, levelOf(Level), Kind == "asm").moveInto(Text)
                   : Bitcode.takeError();
  });
  if (Failure)
    return Failure;
  return Text;
}

void requireStackToCompile() {
  constexpr std::size_t Needed = 512U << 10U;
  callR([] { R_CheckStack2(Needed); });
}

} // namespace rcc
