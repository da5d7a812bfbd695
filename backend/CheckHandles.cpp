// CheckHandles.cpp: refuses what would make reference counts wrong.
//
//   union { rcc_doubles v; int n; } either;      // which member is to be released?
//
// After these checks, every handle lives at a known offset of an object that starts zeroed.
#include "backend/CheckHandles.h"

#include "backend/Handles.h"
#include "backend/Types.h"
#include "backend/Walk.h"
#include "pragmas/Diagnostics.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace rcc {
namespace {

DiagnosticBuilder report(const NamedDecl &About, diag::ID Which) {
  DiagnosticBuilder Builder =
      diag::report(About.getASTContext().getDiagnostics(), About.getLocation(), Which);
  Builder << &About;
  return Builder;
}

bool mentions(const Stmt *Statement, const VarDecl &Variable) {
  if (!Statement || isa<UnaryExprOrTypeTraitExpr>(Statement))
    return false;
  const auto *Name = dyn_cast<DeclRefExpr>(Statement);
  return (Name && Name->getDecl() == &Variable) ||
         llvm::any_of(Statement->children(),
                      [&](const Stmt *Part) { return mentions(Part, Variable); });
}

void checkNotVector(ASTContext &Context, SourceLocation At, QualType Type) {
  if (isCountedVector(QualType(Type->getBaseElementTypeUnsafe(), 0)))
    diag::report(Context.getDiagnostics(), At, diag::VectorByValue) << Type;
}

void checkObject(const DeclaratorDecl &Object) {
  enum Storage : std::uint8_t { Atomic, ThreadLocal, Cleanup };
  QualType Type = Object.getType();
  checkNotVector(Object.getASTContext(), Object.getLocation(), Type);
  if (const auto *Guarded = Type->getBaseElementTypeUnsafe()->getAs<AtomicType>();
      Guarded && holdsHandles(Guarded->getValueType()))
    report(Object, diag::HandleStorage) << Atomic;
  if (!holdsHandles(Type))
    return;
  const auto *Field = dyn_cast<FieldDecl>(&Object);
  const auto *Variable = dyn_cast<VarDecl>(&Object);
  if (Field && Field->getParent()->isUnion())
    report(Object, diag::HandleInUnion);
  else if (Type->isVariablyModifiedType() || (Field && Type->isIncompleteArrayType()))
    report(Object, diag::HandleArraySize);
  else if (Variable && Variable->getTLSKind() != VarDecl::TLS_None)
    report(Object, diag::HandleStorage) << ThreadLocal;
  else if (Object.hasAttr<CleanupAttr>())
    report(Object, diag::HandleStorage) << Cleanup;
  else if (Variable && Variable->hasLocalStorage() && mentions(Variable->getInit(), *Variable))
    report(Object, diag::HandleInOwnInitializer);
}

bool isArithmeticOnHandle(const Expr &Value) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Value))
    return (Binary->isAdditiveOp() || Binary->isCompoundAssignmentOp()) &&
           (isHandle(Binary->getLHS()->getType()) || isHandle(Binary->getRHS()->getType()));
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Value))
    return Unary->isIncrementDecrementOp() && isHandle(Unary->getType());
  const auto *Subscript = dyn_cast<ArraySubscriptExpr>(&Value);
  return Subscript && isHandle(Subscript->getBase()->getType());
}

bool isAtomicOnHandle(const Expr &Value) {
  const auto *Call = dyn_cast<CallExpr>(&Value);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  const Expr *Target = nullptr;
  if (const auto *Atomic = dyn_cast<AtomicExpr>(&Value))
    Target = Atomic->getPtr();
  else if (Callee && Callee->getName().starts_with("__sync_") && Call->getNumArgs() > 0)
    Target = Call->getArg(0);
  return Target && Target->getType()->isPointerType() &&
         holdsHandles(Target->getType()->getPointeeType());
}

bool countsReferences(const NamedDecl &Named) {
  return isa<FunctionDecl>(Named) &&
         llvm::is_contained({"rcc_retain", "rcc_release", "rcc_retain_at", "rcc_release_at"},
                            Named.getName()) &&
         isFromRuntime(*Named.getCanonicalDecl());
}

void checkExpression(ASTContext &Context, const Expr &Value) {
  auto Report = [&](const Expr &At, diag::ID Which) {
    return diag::report(Context.getDiagnostics(), At.getExprLoc(), Which);
  };
  if (isArithmeticOnHandle(Value))
    Report(Value, diag::HandleArithmetic) << Value.getSourceRange();
  if (isAtomicOnHandle(Value))
    Report(Value, diag::HandleAtomicOperation);
  if (const auto *Name = dyn_cast<DeclRefExpr>(&Value); Name && countsReferences(*Name->getDecl()))
    Report(Value, diag::CountedByHand) << Name->getDecl();
  if (isa<CompoundLiteralExpr>(Value))
    checkNotVector(Context, Value.getExprLoc(), Value.getType());
  for (const Expr *Place : {addressedBy(Value), assignedBy(Value)})
    if (Place && isa<CompoundLiteralExpr>(wholeObject(*Place)) && holdsHandles(Place->getType()))
      Report(wholeObject(*Place), diag::HandleInLiteral);
}

/// A jump may leave the scope of a counted variable, but not enter it: the variable would be
/// released without having been set. A computed goto may do neither, since Clang cannot tell which
/// variables to release.
class JumpChecker {
public:
  explicit JumpChecker(const FunctionDecl &Function) : Context(Function.getASTContext()) {
    visit(Function.getBody());
  }

  void check() const {
    for (auto [Origin, Target] : Jumps)
      if (const VarDecl *Entered = InScopeAt.lookup(Target); !isInScopeAt(Entered, Origin))
        report(*(isa<SwitchCase>(Target) ? Target : Origin), *Entered, false);
    for (const Stmt *Origin : ComputedJumps)
      for (const Stmt *Target : TakenLabels) {
        const VarDecl *Left = InScopeAt.lookup(Origin), *Entered = InScopeAt.lookup(Target);
        if (Left != Entered) {
          report(*Origin, isInScopeAt(Entered, Origin) ? *Left : *Entered, true);
          break;
        }
      }
  }

private:
  void visit(const Stmt *Statement) {
    if (!Statement)
      return;
    const VarDecl *AtStart = Latest;
    if (Latest)
      InScopeAt[Statement] = Latest;
    noteJumps(*Statement);
    if (const auto *Declarations = dyn_cast<DeclStmt>(Statement))
      return declare(*Declarations);
    for (const Stmt *Part : Statement->children())
      visit(Part);
    if (isa<CompoundStmt, ForStmt>(Statement))
      Latest = AtStart;
  }

  void declare(const DeclStmt &Declarations) {
    for (const Decl *Declaration : Declarations.decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Declaration)) {
        visit(Variable->getInit());
        if (Variable->hasLocalStorage() && holdsHandles(Variable->getType()))
          Previous[Variable] = std::exchange(Latest, Variable);
      }
  }

  void noteJumps(const Stmt &Statement) {
    if (const auto *Goto = dyn_cast<GotoStmt>(&Statement))
      Jumps.emplace_back(Goto, Goto->getLabel()->getStmt());
    if (const auto *Switch = dyn_cast<SwitchStmt>(&Statement))
      for (const SwitchCase *Case = Switch->getSwitchCaseList(); Case;
           Case = Case->getNextSwitchCase())
        Jumps.emplace_back(Switch, Case);
    const auto *Assembly = dyn_cast<GCCAsmStmt>(&Statement);
    if (isa<IndirectGotoStmt>(Statement) || (Assembly && Assembly->isAsmGoto()))
      ComputedJumps.push_back(&Statement);
    if (const auto *Address = dyn_cast<AddrLabelExpr>(&Statement))
      TakenLabels.push_back(Address->getLabel()->getStmt());
  }

  /// True of null, which stands for no variable.
  bool isInScopeAt(const VarDecl *Variable, const Stmt *Place) const {
    const VarDecl *Each = InScopeAt.lookup(Place);
    while (Each && Each != Variable)
      Each = Previous.lookup(Each);
    return Each == Variable;
  }

  void report(const Stmt &At, const VarDecl &Variable, bool IsComputed) const {
    diag::report(Context.getDiagnostics(), At.getBeginLoc(), diag::JumpOverHandle)
        << IsComputed << &Variable;
    rcc::report(Variable, diag::HandleDeclaredHere);
  }

  ASTContext &Context;
  /// The counted variables in scope form a chain, from the latest through `Previous`.
  const VarDecl *Latest = nullptr;
  llvm::DenseMap<const VarDecl *, const VarDecl *> Previous;
  llvm::DenseMap<const Stmt *, const VarDecl *> InScopeAt;
  SmallVector<std::pair<const Stmt *, const Stmt *>> Jumps;
  SmallVector<const Stmt *> ComputedJumps, TakenLabels;
};

} // namespace

void checkHandles(Decl &Declaration) {
  bool HasCountedVariable = false;
  auto OnDeclaration = [&](Decl &Inner) {
    if (!isa<VarDecl, FieldDecl>(Inner) || Inner.isInvalidDecl())
      return;
    checkObject(cast<DeclaratorDecl>(Inner));
    HasCountedVariable |= holdsHandles(cast<DeclaratorDecl>(Inner).getType());
  };
  auto OnStatement = [&](Stmt &Statement) {
    if (const auto *Value = dyn_cast<Expr>(&Statement); Value && !Value->containsErrors())
      checkExpression(Declaration.getASTContext(), *Value);
  };
  walk(Declaration, {OnStatement, OnDeclaration});
  const auto *Function = dyn_cast<FunctionDecl>(&Declaration);
  if (HasCountedVariable && Function && Function->doesThisDeclarationHaveABody())
    JumpChecker(*Function).check();
}

} // namespace rcc
