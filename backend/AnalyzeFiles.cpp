// AnalyzeFiles.cpp: C is compiled as R would compile it, not as the dialect, and no pass is run.
// What the analysis would like to know of the C types is put into attributes.
#include "backend/AnalyzeFiles.h"

#include "analysis/Annotations.h"
#include "analysis/Package.h"
#include "backend/Compile.h"
#include "support/Isolate.h"
#include "support/Rehearse.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/CodeGen/CodeGenAction.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace clang;

namespace rcc {
namespace {

using ModulePointer = std::unique_ptr<llvm::Module>;

/// Without qualifiers and typedefs, but for R's own.
std::string spellForAnalysis(QualType Type) {
  const QualType Target = Type->getPointeeType();
  if (Target.isNull())
    return Type.getCanonicalType().getUnqualifiedType().getAsString();
  if (const RecordDecl *Struct = Target->getAsRecordDecl()) {
    const TypedefNameDecl *Alias = Struct->getTypedefNameForAnonDecl();
    const StringRef Name = Alias ? Alias->getName() : Struct->getName();
    return Name == "SEXPREC" ? analysis::ObjectType.str() : Name.str() + " *";
  }
  if (Target->isEnumeralType())
    return "int *";
  return spellForAnalysis(Target) + (Target->isPointerType() ? "*" : " *");
}

void annotate(llvm::Function &Code, const FunctionDecl &Declared) {
  auto Mark = [&](StringRef Key, StringRef Text = "") {
    return llvm::Attribute::get(Code.getContext(), Key, Text);
  };
  if (!Code.isDeclaration()) {
    const SourceManager &Sources = Declared.getASTContext().getSourceManager();
    const FunctionDecl &Defined = Declared.getDefinition() ? *Declared.getDefinition() : Declared;
    if (Sources.isInMainFile(Defined.getLocation()))
      Code.addFnAttr(analysis::LineAttribute,
                     std::to_string(Sources.getExpansionLineNumber(Defined.getLocation())));
    Code.addRetAttr(Mark(analysis::TypeAttribute, spellForAnalysis(Declared.getReturnType())));
  }
  if (Code.arg_size() != Declared.getNumParams() || Code.hasStructRetAttr())
    return;
  for (auto [Position, Parameter] : llvm::enumerate(Declared.parameters())) {
    const QualType Type = Parameter->getType(), Target = Type->getPointeeType();
    if (!Code.isDeclaration())
      Code.addParamAttr(Position, Mark(analysis::TypeAttribute, spellForAnalysis(Type)));
    else if (!Target.isNull() && Target.isConstQualified() && Target->isArithmeticType())
      Code.addParamAttr(Position, Mark(analysis::ReadsAttribute));
  }
}

class AnnotateAction : public EmitLLVMOnlyAction {
public:
  using EmitLLVMOnlyAction::EmitLLVMOnlyAction;

protected:
  void EndSourceFileAction() override {
    if (getCompilerInstance().hasASTConsumer())
      if (llvm::Module *Made = getCodeGenerator()->GetModule())
        for (llvm::Function &Code : *Made)
          if (const Decl *Declared = getCodeGenerator()->GetDeclForMangledName(Code.getName());
              isa_and_nonnull<FunctionDecl>(Declared) && !Code.isIntrinsic())
            annotate(Code, *cast<FunctionDecl>(Declared));
    EmitLLVMOnlyAction::EndSourceFileAction();
  }
};

class Reader {
public:
  Reader(const AnalysisOptions &Options, std::string &Diagnostics)
      : Options(Options), Log(Diagnostics) {
    Log.enable_colors(Options.ColourDiagnostics);
  }

  void read(const std::string &Path) {
    if (!llvm::sys::fs::is_directory(Path))
      return readFile(Path, {});
    std::vector<std::string> Libraries = Options.Libraries;
    Libraries.insert(Libraries.end(), {RCC_R_LIBRARIES});
    const analysis::Package Found = analysis::readPackage(Path, Libraries);
    if (Found.Files.empty())
      complain(Path, "the folder has no C files, and no 'src' that has any");
    for (const std::string &File : Found.Files)
      readFile(File, Found.Flags);
    llvm::append_range(CallSites, Found.CallSites);
  }

  analysis::Report analyze() {
    analysis::Report Found;
    if (llvm::Error Crash = runIsolated([&] {
          Found = analysis::analyze(
              llvm::to_vector(llvm::map_range(Modules, std::mem_fn(&ModulePointer::get))),
              CallSites);
          return llvm::Error::success();
        }))
      Log << "error: the analysis failed: " << toString(std::move(Crash)) << '\n';
    return Found;
  }

private:
  void complain(const std::string &Path, const Twine &Problem) {
    Log << Path << ": error: " << Problem << '\n';
  }

  void readFile(const std::string &Path, ArrayRef<std::string> Flags) {
    llvm::sys::fs::UniqueID Identity{};
    if (const std::error_code Failure = llvm::sys::fs::getUniqueID(Path, Identity))
      return complain(Path, Failure.message());
    const StringRef Extension = llvm::sys::path::extension(Path);
    if (!llvm::is_contained({".c", ".ll", ".bc"}, Extension))
      return complain(Path, "it is not a .c, .ll or .bc file, or a folder");
    if (!Seen.insert(Identity).second)
      return;
    ModulePointer Made;
    if (llvm::Error Crash = runIsolated([&] {
          Made = Extension == ".c" ? compile(Path, Flags) : parse(Path);
          return llvm::Error::success();
        }))
      complain(Path, "it could not be read: " + toString(std::move(Crash)));
    if (!Made)
      return;
    Made->setModuleIdentifier(Path);
    Modules.push_back(std::move(Made));
  }

  ModulePointer parse(const std::string &Path) {
    std::uint64_t Bytes = 0;
    std::ignore = llvm::sys::fs::file_size(Path, Bytes); // The reader reports a missing file.
    if (survivesRehearsal(Bytes, [&] { parseAndVerify(Path); }))
      return parseAndVerify(Path);
    complain(Path, "it could not be read: it is damaged");
    return nullptr;
  }

  ModulePointer parseAndVerify(const std::string &Path) {
    llvm::SMDiagnostic Problem;
    ModulePointer Parsed = llvm::parseIRFile(Path, Problem, Context);
    std::string Faults;
    llvm::raw_string_ostream Out(Faults);
    if (!Parsed)
      Problem.print(nullptr, Log, Options.ColourDiagnostics);
    else if (llvm::verifyModule(*Parsed, &Out))
      complain(Path, "its IR is not valid: " + StringRef(Faults).split('\n').first);
    else
      return Parsed;
    return nullptr;
  }

  std::shared_ptr<CompilerInvocation> invocationFor(const std::string &Path,
                                                    ArrayRef<std::string> Flags) {
    std::vector<const char *> Words = {"clang", "-resource-dir", RCC_CLANG_RESOURCES, "-c"};
    for (const std::string &Flag : llvm::concat<const std::string>(Flags, Options.Flags))
      Words.push_back(Flag.c_str());
    Words.insert(Words.end(), {"-I", headersOfR(), "-w", "-O0", "-g0", "-fno-discard-value-names",
                               "-x", "c", "--", Path.c_str()});
    DiagnosticOptions FlagOptions;
    FlagOptions.IgnoreWarnings = true;
    TextDiagnosticPrinter Printer(Log, FlagOptions);
    auto Diagnostics = CompilerInstance::createDiagnostics(*llvm::vfs::getRealFileSystem(),
                                                           FlagOptions, &Printer, false);
    std::shared_ptr<CompilerInvocation> Result = createInvocation(Words, {.Diags = Diagnostics});
    if (!Result || Diagnostics->hasErrorOccurred()) {
      complain(Path, "the flags for it are not valid");
      return nullptr;
    }
    CodeGenOptions &Generation = Result->getCodeGenOpts();
    Generation.OptimizationLevel = 1; // For the bodies of `inline` functions.
    Generation.DisableLLVMPasses = Generation.DisableLifetimeMarkers = true;
    Generation.RelaxedAliasing = true;
    Generation.ClearASTBeforeBackend = Generation.DisableFree = Generation.VerifyModule = false;
    Result->getFrontendOpts().DisableFree = false;
    Result->getDependencyOutputOpts() = {};
    Result->getDiagnosticOpts().ShowColors = Options.ColourDiagnostics;
    return Result;
  }

  ModulePointer compile(const std::string &Path, ArrayRef<std::string> Flags) {
    const std::shared_ptr<CompilerInvocation> Invocation = invocationFor(Path, Flags);
    if (!Invocation)
      return nullptr;
    TextDiagnosticPrinter Printer(Log, Invocation->getDiagnosticOpts());
    CompilerInstance Compiler(Invocation);
    Compiler.createVirtualFileSystem();
    Compiler.createDiagnostics(&Printer, false);
    Compiler.setVerboseOutputStream(Log);
    AnnotateAction Action(&Context);
    return Compiler.ExecuteAction(Action) ? Action.takeModule() : nullptr;
  }

  const AnalysisOptions &Options;
  llvm::raw_string_ostream Log;
  llvm::LLVMContext Context;
  std::vector<ModulePointer> Modules;
  std::vector<analysis::CallSite> CallSites;
  std::set<llvm::sys::fs::UniqueID> Seen;
};

} // namespace

Analysis analyzeFiles(ArrayRef<std::string> Paths, const AnalysisOptions &Options) {
  Analysis Result;
  Reader Files(Options, Result.Diagnostics);
  for (const std::string &Path : Paths)
    Files.read(Path);
  Result.Found = Files.analyze();
  return Result;
}

} // namespace rcc
