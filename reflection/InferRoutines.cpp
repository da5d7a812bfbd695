#include "reflection/InferRoutines.h"

#include "analysis/report/Cells.h"
#include "analysis/report/Report.h"
#include "metadata/ModuleReader.h"
#include "support/Isolate.h"

#include "llvm/IR/LLVMContext.h"

using namespace llvm;

namespace rcc {
namespace {

void complete(RExport &Export, analysis::Routine Found) {
  if (Found.Through != analysis::Interface::Call) {
    Export.Obstacle = "it is registered for another interface than .Call";
    return;
  }
  Found.ParameterNames = Export.parameterNames();
  Export.Inferred = {analysis::describeResult(Found), Found.Found.Result};
  for (auto [Position, Each] : enumerate(Export.Parameters)) {
    analysis::Use &Argument = Found.Found.Arguments[Position];
    Each.IsWritten = analysis::isWritten(Argument, Found.Found) != "no";
    Argument.IsWritten = Argument.IsLost = false; // Only a copy is.
    Each.Expected = analysis::describeParameter(Found, Position);
  }
}

} // namespace

void inferRoutines(std::vector<RExport> &Interface, StringRef Bitcode) {
  std::vector<analysis::CallSite> Calls;
  for (const RExport &Each : Interface)
    if (Each.isRoutine())
      Calls.push_back({analysis::Interface::Call, Each.NameInC});
  if (Calls.empty())
    return;
  StringMap<analysis::Routine> Found;
  consumeError(runIsolated([&]() -> Error {
    LLVMContext Context;
    Expected<ParsedModule> Parsed = readModule(MemoryBufferRef(Bitcode, ""), Context);
    if (Parsed)
      for (const analysis::Routine &Each : analysis::analyze(Parsed->Module.get(), Calls).Routines)
        Found[Each.Name] = Each;
    return Parsed.takeError();
  }));
  for (RExport &Each : Interface)
    if (Each.isRoutine() && Found.contains(Each.NameInC))
      complete(Each, Found[Each.NameInC]);
}

} // namespace rcc
