// Compile.cpp: sets up a Clang instance around the Backend consumer.
#include "backend/Compile.h"

#include "backend/Backend.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/TargetParser/Host.h"

using namespace clang;

namespace rcc {
namespace {

struct EmbeddedHeader {
  llvm::StringLiteral Name;
  llvm::StringLiteral Text;
};

constexpr EmbeddedHeader RuntimeHeaders[] = {
#include "RuntimeHeaders.inc"
};

constexpr llvm::StringLiteral HeaderDirectory = "/rcc-headers/";

/// The real file system, with rt_headers/ laid over it from memory.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> createFileSystem() {
  auto Headers = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  for (const EmbeddedHeader &Header : RuntimeHeaders)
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
      "-mrelocation-model", "pic", "-pic-level", "2", "-discard-value-names",
      "-O" + std::to_string(Options.OptimizationLevel),
      // R rounds every operation, and sincos() may round differently from sin() and cos().
      "-ffp-contract=off", "-fno-builtin-sin", "-fno-builtin-cos", "-include",
      (HeaderDirectory + "rcc.h").str()};
  for (const char *Directory : {RCC_SYSTEM_INCLUDES})
    Flags.insert(Flags.end(), {"-internal-isystem", Directory});
  if (Options.ColourDiagnostics)
    Flags.emplace_back("-fcolor-diagnostics");
  llvm::append_range(Flags, Options.PreprocessorFlags);
  return Flags;
}

class BackendAction : public ASTFrontendAction {
public:
  BackendAction(const CompileOptions &Options, std::string &Output)
      : Options(Options), Output(Output) {}

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    return createBackend(Compiler, File, Options, Output);
  }

private:
  const CompileOptions &Options;
  std::string &Output;
};

} // namespace

Compilation compileDialect(std::string_view FileName, std::string_view Source,
                           const CompileOptions &Options) {
  Compilation Result;
  llvm::raw_string_ostream Log(Result.Diagnostics);
  Log.enable_colors(Options.ColourDiagnostics);

  std::vector<std::string> Flags = frontendFlags(Options);
  std::vector<const char *> Arguments;
  Arguments.reserve(Flags.size());
  for (const std::string &Flag : Flags)
    Arguments.push_back(Flag.c_str());
  auto Invocation = std::make_shared<CompilerInvocation>();
  DiagnosticOptions FlagOptions;
  TextDiagnosticPrinter FlagPrinter(Log, FlagOptions);
  DiagnosticsEngine FlagDiagnostics(DiagnosticIDs::create(), FlagOptions, &FlagPrinter, false);
  if (!CompilerInvocation::CreateFromArgs(*Invocation, Arguments, FlagDiagnostics))
    return Result;

  Invocation->getFrontendOpts().Inputs = {FrontendInputFile(FileName, Language::C)};
  Invocation->getPreprocessorOpts().addRemappedFile(
      FileName, llvm::MemoryBuffer::getMemBufferCopy(Source, FileName).release());
  if (Options.TrackLines)
    Invocation->getCodeGenOpts().setDebugInfo(llvm::codegenoptions::LocTrackingOnly);

  TextDiagnosticPrinter Printer(Log, Invocation->getDiagnosticOpts());
  CompilerInstance Compiler(Invocation);
  Compiler.createVirtualFileSystem(createFileSystem());
  Compiler.createDiagnostics(&Printer, false);
  Compiler.setVerboseOutputStream(Log);

  std::string Output;
  BackendAction Action(Options, Output);
  if (Compiler.ExecuteAction(Action))
    Result.Output = std::move(Output);
  return Result;
}

} // namespace rcc
