#include "reflection/InferRoutines.h"

#include "analysis/report/Cells.h"
#include "analysis/report/Report.h"
#include "metadata/ModuleReader.h"
#include "reflection/Findings.h"
#include "support/Isolate.h"

#include "llvm/IR/LLVMContext.h"

using namespace llvm;

namespace rcc {
namespace {

Finding findingOf(const RExport &Export, analysis::Routine Found) {
  Finding About{Export.NameInC};
  if (Found.Through != analysis::Interface::Call) {
    About.Obstacle = "it is registered for another interface than .Call";
    return About;
  }
  Found.ParameterNames = Export.parameterNames();
  About.Wording = analysis::describeResult(Found);
  About.Result = Found.Found.Result;
  for (std::size_t Position = 0; Position < Export.Parameters.size(); ++Position) {
    analysis::Use &Argument = Found.Found.Arguments[Position];
    const bool IsWritten = analysis::isWritten(Argument, Found.Found) != "no";
    Argument.IsWritten = Argument.IsLost = false; // Only a copy is.
    About.Arguments.push_back({IsWritten, analysis::describeParameter(Found, Position)});
  }
  return About;
}

} // namespace

std::string inferRoutines(ArrayRef<RExport> Interface, StringRef Bitcode) {
  std::vector<analysis::CallSite> Calls;
  for (const RExport &Each : Interface)
    if (Each.isRoutine())
      Calls.push_back({analysis::Interface::Call, Each.NameInC});
  if (Calls.empty())
    return "";
  StringMap<analysis::Routine> Found;
  consumeError(runIsolated([&]() -> Error {
    LLVMContext Context;
    Expected<ParsedModule> Parsed = readModule(MemoryBufferRef(Bitcode, ""), Context);
    if (Parsed)
      for (const analysis::Routine &Each : analysis::analyze(Parsed->Module.get(), Calls).Routines)
        Found[Each.Name] = Each;
    return Parsed.takeError();
  }));
  std::string Findings;
  for (const RExport &Each : Interface)
    if (Each.isRoutine() && Found.contains(Each.NameInC))
      Findings += findingOf(Each, Found[Each.NameInC]).toBytes();
  return Findings;
}

} // namespace rcc
