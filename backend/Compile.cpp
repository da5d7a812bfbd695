// Compile.cpp: sets up a Clang instance around the Backend consumer.
//
// The slicer rewrites text. So a file in which it finds a kernel is parsed twice: as it was
// written, for its diagnostics and its exports, and as sliced, for its code. PTX takes one more
// instance, which compiles the OpenCL C.
#include "backend/Compile.h"

#include "backend/Backend.h"
#include "backend/Preamble.h"
#include "backend/RuntimeHeaders.h"
#include "backend/opencl/Ptx.h"
#include "pragmas/Diagnostics.h"

#include "clang/CodeGen/CodeGenAction.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Frontend/Utils.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/TargetParser/Host.h"

using namespace clang;

namespace rcc {
namespace {

constexpr llvm::StringLiteral HeaderDirectory = "/rcc-headers/";

/// The real file system, with rt_headers/ laid over it from memory.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> createFileSystem() {
  auto Headers = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  for (const EmbeddedHeader &Header : runtimeHeaders())
    Headers->addFile(HeaderDirectory + Header.Name, 0,
                     llvm::MemoryBuffer::getMemBuffer(Header.Text));
  auto Overlay =
      llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
  Overlay->pushOverlay(Headers);
  return Overlay;
}

std::vector<std::string> frontendFlags(const CompileOptions &Options) {
  std::vector<std::string> Flags = {
      "-triple", llvm::sys::getProcessTriple(), "-std=c17", "-fgnuc-version=4.2.1",
      "-mrelocation-model", "pic", "-pic-level", "2", "-discard-value-names", "-fenable-matrix",
      "-fparse-all-comments", "-O" + std::to_string(Options.OptimizationLevel),
      // A sliced loop passes on every variable that it mentions, even one that has no value yet.
      "-no-enable-noundef-analysis",
      // R rounds every operation, and sincos() may round differently from sin() and cos().
      "-ffp-contract=off", "-fno-builtin-sin", "-fno-builtin-cos", "-include",
      (HeaderDirectory + "rcc.h").str()};
  if (Options.writesOpenCL())
    llvm::append_values(Flags, "-include", (HeaderDirectory + "rcc_device.h").str());
  for (const char *Directory : {RCC_SYSTEM_INCLUDES, headersOfR()})
    Flags.insert(Flags.end(), {"-internal-isystem", Directory});
  if (Options.ColourDiagnostics)
    Flags.emplace_back("-fcolor-diagnostics");
  if (llvm::SmallString<128> Here; Options.HasDebugInfo && !llvm::sys::fs::current_path(Here))
    llvm::append_values(Flags, "-debug-info-kind=constructor", "-dwarf-version=5",
                        ("-fdebug-compilation-dir=" + Here).str());
  llvm::copy_if(Options.Flags, std::back_inserter(Flags), std::not_fn(diag::isOwnFlag));
  return Flags;
}

class BackendAction : public ASTFrontendAction {
public:
  BackendAction(const CompileOptions &Options, Product &Made) : Options(Options), Made(Made) {}

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    return createBackend(Compiler, File, Options, Made);
  }

private:
  const CompileOptions &Options;
  Product &Made;
};

class IncludeCollector : public DependencyCollector {
public:
  IncludeCollector(StringRef MainFile, std::vector<IncludedFile> &Includes)
      : MainFile(MainFile), Includes(Includes) {}

  bool needSystemDependencies() override { return true; }

  bool sawDependency(StringRef Path, bool /*FromModule*/, bool IsSystem, bool /*IsModuleFile*/,
                     bool IsMissing) override {
    if (!IsMissing && Path != MainFile && !Path.starts_with(HeaderDirectory) &&
        !Path.starts_with('<') && Seen.insert(Path).second)
      Includes.push_back({Path.str(), IsSystem});
    return false;
  }

private:
  StringRef MainFile;
  std::vector<IncludedFile> &Includes;
  llvm::StringSet<> Seen;
};

/// `Prepare` is called just before `Action` runs. False if there was an error.
bool execute(FrontendAction &Action, ArrayRef<std::string> Flags, const FrontendInputFile &Input,
             std::string_view Source, llvm::raw_ostream &Log,
             llvm::function_ref<void(CompilerInstance &)> Prepare, bool HasPreamble = false) {
  std::vector<const char *> Arguments;
  Arguments.reserve(Flags.size());
  for (const std::string &Flag : Flags)
    Arguments.push_back(Flag.c_str());
  auto Invocation = std::make_shared<CompilerInvocation>();
  DiagnosticOptions FlagOptions;
  TextDiagnosticPrinter FlagPrinter(Log, FlagOptions);
  DiagnosticsEngine FlagDiagnostics(DiagnosticIDs::create(), FlagOptions, &FlagPrinter, false);
  if (!CompilerInvocation::CreateFromArgs(*Invocation, Arguments, FlagDiagnostics))
    return false;

  Invocation->getFrontendOpts().Inputs = {Input};
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files = createFileSystem();
  llvm::MemoryBuffer *Text =
      llvm::MemoryBuffer::getMemBufferCopy(Source, Input.getFile()).release();
  if (HasPreamble)
    usePreamble(*Invocation, Files, *Text);
  Invocation->getPreprocessorOpts().RemappedFileBuffers = {{Input.getFile().str(), Text}};
  TextDiagnosticPrinter Printer(Log, Invocation->getDiagnosticOpts());
  CompilerInstance Compiler(Invocation);
  Compiler.createVirtualFileSystem(Files);
  Compiler.createDiagnostics(&Printer, false);
  Compiler.setVerboseOutputStream(Log);
  Prepare(Compiler);
  return Compiler.ExecuteAction(Action);
}

bool runClang(std::string_view FileName, std::string_view Source, const CompileOptions &Options,
              Product &Made, Compilation &Result) {
  llvm::raw_string_ostream Log(Result.Diagnostics);
  Log.enable_colors(Options.ColourDiagnostics);
  BackendAction Action(Options, Made);
  return execute(
      Action, frontendFlags(Options), {FileName, Language::C}, Source, Log,
      [&](CompilerInstance &Compiler) {
        if (Options.TrackLines && !Options.HasDebugInfo)
          Compiler.getCodeGenOpts().setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
        diag::configure(Compiler.getDiagnostics(), Options.Flags, Options.WantsBindings);
        Result.Includes.clear();
        Compiler.addDependencyCollector(
            std::make_shared<IncludeCollector>(FileName, Result.Includes));
      },
      Options.IsFromR && !Options.writesOpenCL());
}

/// Turns the OpenCL C in `Text` into PTX, which keeps the program's opening comment.
bool compileToPtx(std::string &Text, const CompileOptions &Options, std::string &Diagnostics) {
  llvm::raw_string_ostream Log(Diagnostics);
  std::vector<std::string> Flags;
  if (llvm::Error Failure = flagsForPtx(Options.CPU, Options.OptimizationLevel).moveInto(Flags)) {
    Log << "error: " << llvm::toString(std::move(Failure)) << '\n';
    return false;
  }
  llvm::append_values(Flags, "-include", (HeaderDirectory + "rcc_ptx.h").str());
  llvm::SmallString<0> Assembly;
  EmitAssemblyAction Action;
  const bool IsDone = execute(
      Action, Flags, {"kernels.cl", Language::OpenCL}, Text, Log, [&](CompilerInstance &Compiler) {
        Compiler.setOutputStream(std::make_unique<llvm::raw_svector_ostream>(Assembly));
      });
  Text = (StringRef(Text).split("\n\n").first + "\n\n" + Assembly).str();
  return IsDone;
}

/// The options for text whose author has already been told all that there is to say.
CompileOptions afterSlicing(CompileOptions Options) {
  std::erase_if(Options.Flags,
                [](StringRef Flag) { return Flag.starts_with("-W") || Flag.starts_with("-R"); });
  Options.Flags.emplace_back("-w");
  Options.WantsBindings = Options.Slicing.IsEnabled = false;
  return Options;
}

} // namespace

const char *headersOfR() {
  const char *Running = std::getenv("R_INCLUDE_DIR");
  return Running && *Running != '\0' ? Running : RCC_R_INCLUDE;
}

Compilation compileDialect(std::string_view FileName, std::string_view Source,
                           const CompileOptions &Options) {
  Compilation Result;
  Product Made;
  if (!runClang(FileName, Source, Options, Made, Result))
    return Result;
  if (Compilation Second;
      Made.Sliced && !runClang(FileName, *Made.Sliced, afterSlicing(Options), Made, Second)) {
    // Either the slicer is at fault, or the error is one that only code generation finds.
    if (!runClang(FileName, Source, afterSlicing(Options), Made, Result))
      return Result;
    Result.Diagnostics += std::string(FileName) +
                          ": warning: no loop is sliced, because the sliced text has errors:\n" +
                          Second.Diagnostics;
  }
  if (Options.Output == OutputKind::PTX && !compileToPtx(Made.Output, Options, Result.Diagnostics))
    return Result;
  Result.Output = std::move(Made.Output);
  Result.Records = std::move(Made.Records);
  return Result;
}

} // namespace rcc
