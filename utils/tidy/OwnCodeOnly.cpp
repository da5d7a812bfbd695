// OwnCodeOnly.cpp: a plugin for `clang-tidy --load` that keeps the checks out of system headers.
//
// clang-tidy never reports what it finds there. But some checks walk the whole translation unit, or
// have the parents of all its nodes worked out, and with LLVM's headers that is most of their time.
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

using namespace clang;

namespace {

class Consumer : public ASTConsumer {
public:
  /// What a precompiled header holds is not even loaded: ours hold only system headers.
  void HandleTranslationUnit(ASTContext &Context) override {
    std::vector<Decl *> Own;
    for (Decl *Each : Context.getTranslationUnitDecl()->noload_decls())
      if (!Each->isImplicit() && !Context.getSourceManager().isInSystemHeader(Each->getLocation()))
        Own.push_back(Each);
    Context.setTraversalScope(Own);
  }
};

class Action : public PluginASTAction {
public:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance & /*Compiler*/,
                                                 StringRef /*File*/) override {
    return std::make_unique<Consumer>();
  }
  bool ParseArgs(const CompilerInstance & /*Compiler*/,
                 const std::vector<std::string> & /*Arguments*/) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const FrontendPluginRegistry::Add<Action> Entry("own-code-only", "skip system headers");

} // namespace
