// Backend.cpp: the ASTConsumer that wraps Clang's code generator. HandleTranslationUnit() is the
// order of work.
//
// Declarations are held back until the file ends. A launch may name a reduction whose pragma comes
// later, and checking a launch rewrites its arguments, which must happen before IR is generated.
#include "backend/Backend.h"

#include "backend/CheckDialect.h"
#include "backend/CheckKernels.h"
#include "backend/CheckLaunches.h"
#include "backend/Emit.h"
#include "backend/FindSerial.h"
#include "backend/LowerKernels.h"
#include "backend/Prepare.h"
#include "backend/exports/CollectExports.h"
#include "backend/opencl/WriteOpenCL.h"
#include "backend/portable/WritePortable.h"
#include "backend/slicer/Slicer.h"
#include "metadata/DeviceProgram.h"
#include "metadata/SourceModule.h"
#include "pragmas/Diagnostics.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Sema.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace rcc {
namespace {

class Backend : public ASTConsumer {
public:
  Backend(CompilerInstance &Compiler, StringRef ModuleName, const CompileOptions &Options,
          Product &Made)
      : Compiler(Compiler), Options(Options), Made(Made),
        Generator(CreateLLVMCodeGen(Compiler, ModuleName, IRContext)) {
    FoundPragmas.IsRestricted = FoundPragmas.IsRelaxed = ModuleName.ends_with(".fs");
    addPragmaHandlers(Compiler.getPreprocessor(), FoundPragmas);
  }

  void Initialize(ASTContext &Context) override { Generator->Initialize(Context); }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    llvm::append_range(Declarations, Group);
    markPartsUsed(Compiler.getASTContext(), FoundPragmas);
    return true;
  }

  /// One of the preamble's, which is read when it is first used. Generating IR may do that too.
  void HandleInterestingDecl(DeclGroupRef Group) override {
    llvm::append_range(Imported, Group);
    if (IsGenerating)
      generateImported();
  }

  void CompleteTentativeDefinition(VarDecl *Variable) override { Tentative.push_back(Variable); }

  void HandleTranslationUnit(ASTContext &Context) override {
    std::vector<CheckedKernel> Kernels = check(Context);
    if (!Made.Sliced)
      Made.Records =
          collectExports(Context, Declarations, Kernels, FoundPragmas, Options.OtherTypes);
    if (hasFailed())
      return;
    if (Options.Output == OutputKind::Tree)
      return printTree(Context);
    if (Options.Output == OutputKind::Portable) {
      Made.Output = writePortable(Context, Declarations, Kernels, Made.Records);
      return;
    }

    if (Options.Slicing.IsEnabled) {
      Made.Sliced = sliceLoops(Context, Declarations, Kernels, FoundPragmas, Options.Slicing);
      if (Made.Sliced)
        return;
    }
    if (Options.Output == OutputKind::C)
      Made.Output = sources().getBufferData(sources().getMainFileID());
    // Before the tree is changed for the CPU's sake.
    const std::string Program =
        Options.writesOpenCL() ? writeOpenCL(Context, Kernels, mayFuse()) : "";
    if (Options.isForDevice())
      Made.Output = Program;
    prepareForCodeGen(Context, Declarations, Kernels);
    if (hasFailed() || Options.Output >= OutputKind::C)
      return;

    std::unique_ptr<llvm::Module> Module = generateIR(Context, Kernels);
    if (!Module || hasFailed())
      return;
    lowerKernels(*Module, llvm::map_to_vector(
                              Kernels, [](const CheckedKernel &Each) { return Each.Shape; }));
    writeExports(Made.Records, *Module);
    if (Options.IncludesDeviceCode && !Kernels.empty())
      writeDeviceProgram(Program, *Module);
    if (Options.Output == OutputKind::Bitcode)
      keepOnlySource(Module, Made.Records);
    if (llvm::Error Failure = optimizeAndEmit(*Module, Options, Made.Output))
      diag::report(Compiler.getDiagnostics(), {}, diag::EmitFailed)
          << llvm::toString(std::move(Failure));
  }

private:
  const SourceManager &sources() const { return Compiler.getSourceManager(); }
  bool hasFailed() const { return Compiler.getDiagnostics().hasErrorOccurred(); }

  bool mayFuse() const {
    return FoundPragmas.IsRelaxed ||
           Compiler.getSema().getCurFPFeatures().allowFPContractAcrossStatement();
  }

  /// The front end has proved its kernels independent, and guards their calls of R's maths.
  bool isFromR() const {
    return Options.IsFromR || llvm::any_of(FoundPragmas.Recorded, [](const NamedClause &Each) {
             return Each.Name == RSourcePragma;
           });
  }

  std::vector<CheckedKernel> check(ASTContext &Context) {
    if (FoundPragmas.Version.Value.empty() && !isPlainC(Context, FoundPragmas))
      diag::report(Compiler.getDiagnostics(),
                   sources().getLocForStartOfFile(sources().getMainFileID()), diag::MissingVersion)
          << DialectVersion;
    std::vector<CheckedKernel> Kernels = checkKernels(Context, Declarations, FoundPragmas);
    checkLaunches(Compiler.getSema(), Declarations, Kernels, FoundPragmas);
    checkDialect(Declarations, FoundPragmas);
    if (!hasFailed() && !isFromR())
      findSerialKernels(Declarations, Kernels);
    return Kernels;
  }

  /// Prints the declarations of the file itself, without those of its headers.
  void printTree(const ASTContext &Context) const {
    llvm::raw_string_ostream Out(Made.Output);
    for (const Decl *Declaration : Context.getTranslationUnitDecl()->decls())
      if (sources().isInMainFile(Declaration->getLocation()))
        Declaration->dump(Out);
  }

  /// Clang reads these while it generates IR, so they hold for the code before the pragma too.
  void relaxPrecision() const {
    LangOptions &Language = Compiler.getLangOpts();
    Language.AllowFPReassoc = Language.AllowRecip = Language.NoSignedZero = true;
    Language.setDefaultFPContractMode(LangOptions::FPM_Fast);
  }

  /// Our marks have been read; Clang would turn them into annotation calls in the IR.
  static void dropMarks(Decl &Declaration) {
    Declaration.dropAttr<AnnotateAttr>();
    if (auto *Function = dyn_cast<FunctionDecl>(&Declaration))
      for (ParmVarDecl *Parameter : Function->parameters())
        Parameter->dropAttr<AnnotateAttr>();
  }

  void generateImported() {
    for (Decl *Declaration : std::exchange(Imported, {})) {
      dropMarks(*Declaration);
      Generator->HandleTopLevelDecl(DeclGroupRef(Declaration));
    }
  }

  std::unique_ptr<llvm::Module> generateIR(ASTContext &Context, ArrayRef<CheckedKernel> Kernels) {
    if (FoundPragmas.IsRelaxed)
      relaxPrecision();
    for (Decl *Declaration : Declarations)
      dropMarks(*Declaration);
    IsGenerating = true;
    generateImported();
    for (Decl *Declaration : Declarations)
      Generator->HandleTopLevelDecl(DeclGroupRef(Declaration));
    for (VarDecl *Variable : Tentative)
      Generator->CompleteTentativeDefinition(Variable);
    // Nothing calls a reduction's static functions yet. Taking their addresses keeps them.
    for (const CheckedKernel &Checked : Kernels)
      for (const FunctionDecl *Function : Checked.Functions)
        Generator->GetAddrOfGlobal(GlobalDecl(Function), /*isForDefinition=*/false);
    Generator->HandleTranslationUnit(Context);
    return Generator->ReleaseModule();
  }

  CompilerInstance &Compiler;
  const CompileOptions &Options;
  Product &Made;
  llvm::LLVMContext IRContext;
  std::unique_ptr<CodeGenerator> Generator;
  Pragmas FoundPragmas;
  std::vector<Decl *> Declarations, Imported;
  bool IsGenerating = false;
  std::vector<VarDecl *> Tentative;
};

} // namespace

std::unique_ptr<ASTConsumer> createBackend(CompilerInstance &Compiler, StringRef ModuleName,
                                           const CompileOptions &Options, Product &Made) {
  return std::make_unique<Backend>(Compiler, ModuleName, Options, Made);
}

} // namespace rcc
