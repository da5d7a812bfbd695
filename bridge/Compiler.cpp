#include "bridge/Compiler.h"

#include "backend/Compile.h"
#include "bridge/RApi.h"
#include "support/Isolate.h"

#include "llvm/ADT/STLExtras.h"

#include <R_ext/Utils.h>

using namespace llvm;

namespace rcc {
namespace {

unsigned levelOf(Effort Level) { return Level == Effort::Quick ? 0 : 3; }

Expected<std::string> bitcodeOf(const std::string &Source, Effort Level) {
  Compilation Result =
      compileDialect("region.c", Source,
                     {.OptimizationLevel = levelOf(Level), .TrackLines = Level == Effort::Full});
  if (!Result.Output)
    return createStringError(StringRef(Result.Diagnostics).split('\n').first);
  return std::move(*Result.Output);
}

} // namespace

Expected<Loader &> processLoader() {
  // Never destroyed: R may finalise a compiled function after this library's statics are gone.
  static Loader *Instance = nullptr;
  if (!Instance) {
    std::vector<HostSymbol> Symbols = generalSymbols();
    append_range(Symbols, generatorSymbols());
    append_range(Symbols, listSymbols());
    append_range(Symbols, matrixSymbols());
    Expected<std::unique_ptr<Loader>> Created = Loader::create(std::move(Symbols));
    if (!Created)
      return Created.takeError();
    Instance = Created->release();
  }
  return *Instance;
}

Expected<std::unique_ptr<LoadedModule>> compileAndLoad(const std::string &Source, Effort Level) {
  std::unique_ptr<LoadedModule> Module;
  Error Failure = runIsolated([&]() -> Error {
    Expected<std::string> Bitcode = bitcodeOf(Source, Level);
    if (!Bitcode)
      return Bitcode.takeError();
    Expected<Loader &> JIT = processLoader();
    return JIT ? JIT->load(*Bitcode, levelOf(Level)).moveInto(Module) : JIT.takeError();
  });
  if (Failure)
    return Failure;
  return Module;
}

Expected<std::string> compileToText(const std::string &Source, Effort Level, bool AsAssembly) {
  std::string Text;
  Error Failure = runIsolated([&]() -> Error {
    Expected<std::string> Bitcode = bitcodeOf(Source, Level);
    return Bitcode ? Loader::show(*Bitcode, levelOf(Level), AsAssembly).moveInto(Text)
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
