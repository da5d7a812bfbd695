#include "driver/Answer.h"

#include "analysis/report/Report.h"
#include "backend/AnalyzeFiles.h"
#include "backend/Compile.h"
#include "backend/Native.h"
#include "backend/RuntimeHeaders.h"
#include "reflection/InferRoutines.h"
#include "support/Fields.h"
#include "support/Isolate.h"

using namespace llvm;

namespace rcc {
namespace {

using service::Reply;
using service::Request;

Reply replyWith(Expected<std::string> Output) {
  if (!Output)
    return {.Diagnostics = toString(Output.takeError())};
  return {std::move(*Output)};
}

/// Runs `Work` in isolation. A crash is told after `Blame`.
Reply isolated(StringRef Blame, function_ref<Reply()> Work) {
  Reply Result;
  if (Error Crash = runIsolated([&] {
        Result = Work();
        return Error::success();
      }))
    return {.Diagnostics = Blame.str() + toString(std::move(Crash)), .HasCrashed = true};
  return Result;
}

/// Of optimisation.
unsigned levelOf(const Request &Asked) { return Asked.Wanted == Request::CompileBaseline ? 0 : 3; }

Expected<std::string> lowerRegion(const Request &Asked, OutputKind Output) {
  Compilation Result =
      compileDialect("region.c", Asked.Text,
                     {.Output = Output,
                      .OptimizationLevel = levelOf(Asked),
                      .IncludesDeviceCode = Asked.ForDevice,
                      .TrackLines = levelOf(Asked) > 0,
                      .IsFromR = true,
                      // With markers, each guard leaves through cleanups that LLVM must undo.
                      .Flags = {"-disable-lifetime-markers"}});
  if (!Result.Output)
    return createStringError(StringRef(Result.Diagnostics).split('\n').first);
  return std::move(*Result.Output);
}

Expected<std::string> compileRegion(const Request &Asked) {
  Expected<std::string> Bitcode = lowerRegion(Asked, OutputKind::Bitcode);
  if (!Bitcode)
    return Bitcode;
  Expected<MachineCode> Code = compileBitcode(*Bitcode, levelOf(Asked), Asked.ForDevice);
  if (!Code)
    return Code.takeError();
  return Code->toBytes();
}

Expected<std::string> showRegion(const Request &Asked) {
  if (Asked.Form == "portable")
    return lowerRegion(Asked, OutputKind::Portable);
  if (Asked.Form == "opencl" || Asked.Form == "ptx")
    return lowerRegion(Asked, Asked.Form == "ptx" ? OutputKind::PTX : OutputKind::OpenCL);
  Expected<std::string> Bitcode = lowerRegion(Asked, OutputKind::Bitcode);
  return Bitcode ? showBitcode(*Bitcode, levelOf(Asked), Asked.Form == "asm") : Bitcode.takeError();
}

Reply compileFile(const Request &Asked) {
  Compilation Result = compileDialect(
      Asked.Paths.at(0), Asked.Text,
      {.IncludesDeviceCode = Asked.ForDevice, .TrackLines = true, .WantsBindings = true});
  return {std::move(Result.Output), std::move(Result.Diagnostics)};
}

Reply compileModule(const Request &Asked) {
  std::optional<MachineCode> Code;
  Reply Result = isolated("damaged module: LLVM failed on it: ", [&]() -> Reply {
    return {.Diagnostics =
                toString(compileBitcode(Asked.Text, std::nullopt, Asked.ForDevice).moveInto(Code))};
  });
  if (!Code)
    return Result;
  Code->RoutineFindings = inferRoutines(interfaceOf(Code->Records), Asked.Text);
  return {Code->toBytes()};
}

Reply analyze(const Request &Asked) {
  Analysis Result = analyzeFiles(Asked.Paths, {Asked.Flags, Asked.Libraries});
  std::string Tables;
  for (const analysis::Table &Each : analysis::tablesOf(Result.Found)) {
    std::string Table = pack(pack(Each.Columns));
    for (std::size_t Column = 0; Column < Each.Columns.size(); ++Column) {
      std::string Cells;
      for (const std::vector<std::string> &Row : Each.Rows)
        Cells += pack(Row[Column]);
      Table += pack(Cells);
    }
    Tables += pack({Each.Name, Table});
  }
  return {std::move(Tables), std::move(Result.Diagnostics)};
}

} // namespace

Reply answer(const Request &Asked) {
  switch (Asked.Wanted) {
  case Request::CompileRegion:
  case Request::CompileBaseline:
    return isolated("", [&] { return replyWith(compileRegion(Asked)); });
  case Request::ShowRegion:
    return isolated("", [&] { return replyWith(showRegion(Asked)); });
  case Request::ShowRuntime:
    return {packageRuntime()};
  case Request::CompileFile:
    return isolated("the compiler failed: ", [&] { return compileFile(Asked); });
  case Request::CompileBitcode:
    return compileModule(Asked);
  case Request::Analyze:
    break;
  }
  return analyze(Asked); // It isolates each file by itself.
}

} // namespace rcc
