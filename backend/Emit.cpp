#include "backend/Emit.h"

#include "metadata/ModuleWriter.h"
#include "passes/Pipeline.h"

#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;

namespace rcc {

Error optimizeAndEmit(Module &Module, const CompileOptions &Options, std::string &Output) {
  std::string Problems;
  if (raw_string_ostream Log(Problems); verifyModule(Module, &Log))
    return createStringError("internal error: lowering made invalid IR: " + Problems);
  simplify(Module, Options.OptimizationLevel);

  if (Options.Output == OutputKind::Bitcode) {
    Output = writeModule(Module, Options.OptimizationLevel);
    return Error::success();
  }
  if (Options.Output == OutputKind::LLVM) {
    raw_string_ostream(Output) << Module;
    return Error::success();
  }
  Expected<HostTarget> Host = HostTarget::create(Options.OptimizationLevel, {.CPU = Options.CPU});
  if (!Host)
    return Host.takeError();
  Host->optimize(Module);
  return Host->generateCode(Module, Options.Output == OutputKind::Assembly).moveInto(Output);
}

} // namespace rcc
