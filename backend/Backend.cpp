// Backend.cpp: the ASTConsumer that wraps Clang's code generator. HandleTranslationUnit() is the
// order of work.
//
// Declarations are held back until the file ends. A launch may name a reduction whose pragma comes
// later, and checking a launch rewrites its arguments, which must happen before IR is generated.
#include "backend/Backend.h"

#include "backend/CheckKernels.h"
#include "backend/CheckLaunches.h"
#include "backend/CollectExports.h"
#include "backend/Emit.h"
#include "backend/LowerKernels.h"
#include "pragmas/Diagnostics.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace rcc {
namespace {

class Backend : public ASTConsumer {
public:
  Backend(CompilerInstance &Compiler, StringRef ModuleName, const CompileOptions &Options,
          std::string &Output)
      : Compiler(Compiler), Options(Options), Output(Output),
        Generator(CreateLLVMCodeGen(Compiler, ModuleName, IRContext)) {
    addPragmaHandlers(Compiler.getPreprocessor(), FoundPragmas);
  }

  void Initialize(ASTContext &Context) override { Generator->Initialize(Context); }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    llvm::append_range(Declarations, Group);
    return true;
  }

  void CompleteTentativeDefinition(VarDecl *Variable) override { Tentative.push_back(Variable); }

  void HandleTranslationUnit(ASTContext &Context) override {
    DiagnosticsEngine &Diagnostics = Context.getDiagnostics();
    if (FoundPragmas.Version.Value.empty()) {
      const SourceManager &Sources = Context.getSourceManager();
      diag::report(Diagnostics, Sources.getLocForStartOfFile(Sources.getMainFileID()),
                   diag::MissingVersion)
          << DialectVersion;
    }
    std::vector<CheckedKernel> Kernels = checkKernels(Context, Declarations, FoundPragmas);
    checkLaunches(Compiler.getSema(), Declarations, Kernels);
    if (Diagnostics.hasErrorOccurred())
      return;

    Exports Records = collectExports(Context, Declarations, Kernels, FoundPragmas);
    std::unique_ptr<llvm::Module> Module = generateIR(Context, Kernels);
    if (!Module || Diagnostics.hasErrorOccurred())
      return;
    std::vector<Kernel> Lowered;
    Lowered.reserve(Kernels.size());
    for (const CheckedKernel &Checked : Kernels)
      Lowered.push_back(Checked.Shape);
    lowerKernels(*Module, Lowered);
    writeExports(Records, *Module);
    if (llvm::Error Failure = optimizeAndEmit(*Module, Options, Output))
      diag::report(Diagnostics, {}, diag::EmitFailed) << llvm::toString(std::move(Failure));
  }

private:
  /// Our marks have been read; Clang would turn them into annotation calls in the IR.
  static void dropMarks(Decl &Declaration) {
    Declaration.dropAttr<AnnotateAttr>();
    if (auto *Function = dyn_cast<FunctionDecl>(&Declaration))
      for (ParmVarDecl *Parameter : Function->parameters())
        Parameter->dropAttr<AnnotateAttr>();
  }

  std::unique_ptr<llvm::Module> generateIR(ASTContext &Context, ArrayRef<CheckedKernel> Kernels) {
    for (Decl *Declaration : Declarations)
      dropMarks(*Declaration);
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
  std::string &Output;
  llvm::LLVMContext IRContext;
  std::unique_ptr<CodeGenerator> Generator;
  Pragmas FoundPragmas;
  std::vector<Decl *> Declarations;
  std::vector<VarDecl *> Tentative;
};

} // namespace

std::unique_ptr<ASTConsumer> createBackend(CompilerInstance &Compiler, StringRef ModuleName,
                                           const CompileOptions &Options, std::string &Output) {
  return std::make_unique<Backend>(Compiler, ModuleName, Options, Output);
}

} // namespace rcc
