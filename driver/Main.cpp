// Main.cpp: the `rcc` command. Every input is compiled before anything is written.
#include "driver/AnalyzeCommand.h"
#include "driver/Command.h"
#include "driver/MakeRule.h"
#include "driver/OutputFiles.h"
#include "driver/Serve.h"
#include "driver/Sources.h"
#include "metadata/ModuleReader.h"
#include "reflection/Interface.h"
#include "reflection/Stubs.h"
#include "service/Protocol.h"
#include "support/Isolate.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <filesystem>

using namespace llvm;
using namespace rcc;

namespace {

/// The exit status.
int report(Error Failure) {
  if (!Failure)
    return 0;
  errs() << "rcc: error: " << toString(std::move(Failure)) << '\n';
  return 1;
}

std::string withExtension(StringRef Path, StringRef Extension) {
  SmallString<128> Changed(Path);
  sys::path::replace_extension(Changed, Extension);
  return std::string(Changed);
}

/// Prints its diagnostics. Without an output if there was an error.
Compilation compileFile(const std::string &Input, CompileOptions Options) {
  Expected<std::optional<std::string>> Source = readSource(Input, Options.isForDevice());
  if (!Source) {
    report(createFileError(Input, Source.takeError()));
    return {};
  }
  if (!*Source)
    return {};
  // So that jit_explain() can tell which of a stored function's loops are vectorised.
  Options.TrackLines = isRFile(Input) && Options.Output == OutputKind::Bitcode;
  Options.IncludesDeviceCode &= !isRFile(Input); // Its functions are lowered again for a device.
  Compilation Result = compileDialect(Input, **Source, Options);
  errs() << Result.Diagnostics;
  return Result;
}

/// What one input becomes.
class Job {
public:
  Job(const Command &Asked, const std::string &Input, Compilation Result)
      : Asked(Asked), Input(Input), Result(std::move(Result)) {}

  void addFiles(std::vector<OutputFile> &Files) const {
    const DependencyOptions &Rule = Asked.Dependencies;
    if (Rule.IsWanted)
      Files.push_back({rulePath(), makeRule(Rule, target(), Input, Result.Includes)});
    if (Rule.IsAllThereIs)
      return;
    if (!Asked.StubFolder.empty())
      Files.push_back(stubs());
    if (Asked.Options.Output != OutputKind::Nothing &&
        !(Asked.EmbedsModule && Asked.Output.empty()))
      Files.push_back({outputPath(), *Result.Output});
  }

private:
  std::string namedAfterInput(StringRef Extension) const {
    return (sys::path::stem(Input) + Extension).str();
  }

  std::string outputPath() const {
    if (!Asked.Output.empty() && !Asked.Dependencies.IsAllThereIs)
      return Asked.Output;
    return Asked.Extension.empty() ? "-" : namedAfterInput(Asked.Extension);
  }

  std::string target() const { return outputPath() == "-" ? namedAfterInput(".bc") : outputPath(); }

  std::string rulePath() const {
    if (!Asked.Dependencies.File.empty())
      return Asked.Dependencies.File;
    if (Asked.Dependencies.IsAllThereIs)
      return Asked.Output.empty() ? "-" : Asked.Output;
    return withExtension(target(), ".d");
  }

  /// The module, if the stubs have to infer something from it.
  std::string bitcodeOfRoutines() const {
    if (none_of(interfaceOf(Result.Records), std::mem_fn(&RExport::isRoutine)))
      return "";
    CompileOptions Options = Asked.Options;
    if (std::exchange(Options.Output, OutputKind::Bitcode) == OutputKind::Bitcode)
      return *Result.Output;
    Options.Flags.emplace_back("-w");
    return compileFile(Input, Options).Output.value_or("");
  }

  OutputFile stubs() const {
    bool WritesModule = Asked.Options.Output == OutputKind::Bitcode && outputPath() != "-" &&
                        outputPath() != "/dev/null";
    std::string Module =
        WritesModule ? outputPath() : Asked.StubFolder + "/" + namedAfterInput(".bc");
    StubOptions Options{.Name = sys::path::stem(Module).str(),
                        .ModulePath = std::filesystem::path(absolutePath(Module))
                                          .lexically_relative(absolutePath(Asked.StubFolder)),
                        .Embedded = Asked.EmbedsModule ? std::string_view(*Result.Output)
                                                       : std::string_view(),
                        .SourceName = sys::path::filename(Input).str(),
                        .Bitcode = bitcodeOfRoutines()};
    return {Asked.StubFolder + "/" + Options.Name + ".R", writeStubs(Result.Records, Options),
            isStubs};
  }

  const Command &Asked;
  const std::string &Input;
  Compilation Result;
};

bool configureLLVM(ArrayRef<std::string> Flags) {
  std::vector<const char *> Words = {"rcc"};
  for (const std::string &Flag : Flags)
    Words.push_back(Flag.c_str());
  return cl::ParseCommandLineOptions(static_cast<int>(Words.size()), Words.data(), "", &errs());
}

int compile(const Command &Asked) {
  if (!configureLLVM(Asked.LLVMFlags))
    return 1;
  CompileOptions Options = Asked.Options;
  Options.ColourDiagnostics = errs().has_colors();
  if (Asked.Dependencies.IsAllThereIs)
    Options.Output = OutputKind::Nothing;

  std::vector<OutputFile> Files;
  bool HasFailed = false;
  for (const std::string &Input : Asked.Inputs) {
    Compilation Result = compileFile(Input, Options);
    HasFailed |= !Result.Output;
    if (!Result.Output)
      continue;
    Options.OtherTypes.push_back({Input, Result.Records});
    Job(Asked, Input, std::move(Result)).addFiles(Files);
  }
  if (HasFailed)
    return 1;
  if (!Asked.StubFolder.empty())
    if (std::error_code Code = sys::fs::create_directories(Asked.StubFolder))
      return report(createFileError(Asked.StubFolder, Code));
  return report(writeFiles(Files, Asked.Inputs));
}

int dump(ArrayRef<StringRef> Arguments) {
  if (Arguments.size() != 1)
    return report(createStringError("'rcc dump' takes one bitcode file"));
  ErrorOr<std::unique_ptr<MemoryBuffer>> Bitcode = MemoryBuffer::getFile(Arguments[0]);
  if (!Bitcode)
    return report(createFileError(Arguments[0], Bitcode.getError()));
  // A module of format 1 has no checksum, and LLVM's reader can crash on a damaged one.
  Error Failure = runIsolated([&]() -> Error {
    LLVMContext Context;
    Expected<ParsedModule> Parsed = readModule(**Bitcode, Context);
    if (Parsed)
      printExports(Parsed->Records, outs());
    return Parsed.takeError();
  });
  return Failure ? report(createFileError(Arguments[0], std::move(Failure))) : 0;
}

} // namespace

int main(int Count, char **Words) {
  std::vector<StringRef> Arguments(Words + 1, Words + Count);
  if (!Arguments.empty() && Arguments[0] == service::ServeCommand) // It prints no stack traces.
    return serve(ArrayRef(Arguments).drop_front());
  InitLLVM Startup(Count, Words);
  if (!Arguments.empty() && Arguments[0] == "dump" && !is_contained(Arguments, "--help"))
    return dump(ArrayRef(Arguments).drop_front());
  if (!Arguments.empty() && Arguments[0] == "analyze" && !is_contained(Arguments, "--help"))
    return report(runAnalysis(ArrayRef(Arguments).drop_front()));
  Expected<Command> Asked = parseCommand(Arguments);
  if (!Asked)
    return report(Asked.takeError());
  if (Asked->WantsHelp)
    printHelp(outs());
  else if (Asked->WantsVersion)
    outs() << "rcc " RCC_VERSION " (module format " << MetadataVersion
           << ", LLVM " LLVM_VERSION_STRING ")\n";
  else
    return compile(*Asked);
  return 0;
}
