#include "backend/Walk.h"

#include "backend/Types.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace rcc {
namespace {

class Visitor : public DynamicRecursiveASTVisitor {
public:
  explicit Visitor(const Walker &Callbacks) : Callbacks(Callbacks) {
    ShouldWalkTypesOfTypeLocs = false;
  }

  bool VisitStmt(Stmt *Statement) override { return tell(Callbacks.OnStatement, Statement); }
  bool VisitDecl(Decl *Declaration) override { return tell(Callbacks.OnDeclaration, Declaration); }

  bool VisitVariableArrayTypeLoc(VariableArrayTypeLoc Array) override {
    return tell(Callbacks.OnArraySize, Array.getTypePtr()->getSizeExpr());
  }

  /// Visits the form that code is generated from, once for each node that a range repeats.
  bool TraverseInitListExpr(InitListExpr *List) override {
    if (InitListExpr *Semantic = List->getSemanticForm())
      List = Semantic;
    VisitStmt(List);
    for (Expr *Element : List->inits())
      if (Elements.insert(Element).second)
        TraverseStmt(Element);
    return true;
  }

private:
  template <typename Node> static bool tell(llvm::function_ref<void(Node &)> Callback, Node *Met) {
    if (Callback && Met)
      Callback(*Met);
    return true;
  }

  const Walker &Callbacks;
  llvm::SmallPtrSet<const Expr *, 16> Elements;
};

} // namespace

void walk(Decl &Root, const Walker &Callbacks) { Visitor(Callbacks).TraverseDecl(&Root); }

SmallVector<FunctionDecl *> definedFunctions(ArrayRef<Decl *> Declarations) {
  SmallVector<FunctionDecl *> Functions;
  for (Decl *Declaration : Declarations)
    if (auto *Function = dyn_cast<FunctionDecl>(Declaration))
      if (Function->doesThisDeclarationHaveABody() && !isFromRuntime(*Function))
        Functions.push_back(Function);
  return Functions;
}

} // namespace rcc
