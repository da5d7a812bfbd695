// Variables.cpp: classifies each mention of a variable, and follows values along a function.
//
//   t = x[i]; s.a[k] += t; f(&u);      modifies `t` and `s`, and lets `u` escape
//
// A mention that is not seen to be a read, a write or a measurement counts as an escape.
#include "backend/slicer/Variables.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Analysis/CFG.h"

using namespace clang;

namespace rcc::slicer {
namespace {

/// The mention of the variable that an lvalue is part of, unless a pointer leads to it.
const DeclRefExpr *rootOf(const Expr *Lvalue) {
  Lvalue = Lvalue->IgnoreParens();
  if (const auto *Member = dyn_cast<MemberExpr>(Lvalue))
    return Member->isArrow() ? nullptr : rootOf(Member->getBase());
  if (const auto *Lanes = dyn_cast<ExtVectorElementExpr>(Lvalue))
    return Lanes->isArrow() ? nullptr : rootOf(Lanes->getBase());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Lvalue)) {
    const auto *Decay = dyn_cast<ImplicitCastExpr>(Element->getBase());
    bool IsArray = Decay && Decay->getCastKind() == CK_ArrayToPointerDecay;
    return rootOf(IsArray ? Decay->getSubExpr() : Element->getBase());
  }
  return dyn_cast<DeclRefExpr>(Lvalue);
}

class Classifier : public ConstDynamicRecursiveASTVisitor {
public:
  explicit Classifier(Usage &Found) : Found(Found) {}

  bool VisitVarDecl(const VarDecl *Variable) override {
    Found.Declared.insert(Variable);
    if (Variable->hasAttr<CleanupAttr>())
      Found.Escaped.insert(Variable);
    return true;
  }

  bool VisitImplicitCastExpr(const ImplicitCastExpr *Cast) override {
    if (Cast->getCastKind() == CK_LValueToRValue)
      Understood.insert(rootOf(Cast->getSubExpr()));
    return true;
  }

  bool VisitBinaryOperator(const BinaryOperator *Operation) override {
    BinaryOperatorKind Kind = Operation->getOpcode();
    if (Operation->isAssignmentOp())
      modify(Operation->getLHS(), Kind == BO_AddAssign || Kind == BO_SubAssign);
    return true;
  }

  bool VisitUnaryOperator(const UnaryOperator *Operation) override {
    if (Operation->isIncrementDecrementOp())
      modify(Operation->getSubExpr(), /*IsStep=*/true);
    return true;
  }

  bool VisitUnaryExprOrTypeTraitExpr(const UnaryExprOrTypeTraitExpr *Size) override {
    if (!Size->isArgumentType())
      measure(Size->getArgumentExpr());
    return true;
  }

  bool VisitTypeOfExprTypeLoc(TypeOfExprTypeLoc Type) override {
    measure(Type.getUnderlyingExpr());
    return true;
  }

  /// The size is kept as it was written, without the conversion that shows it to be a read.
  bool VisitArrayTypeLoc(ArrayTypeLoc Type) override {
    if (!Type.getSizeExpr())
      return true;
    understand(Type.getSizeExpr());
    Usage InSize;
    Classifier(InSize).TraverseStmt(Type.getSizeExpr());
    Found.Sizes.insert_range(InSize.Mentioned);
    return true;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *Mention) override {
    if (const VarDecl *Variable = variableOf(Mention)) {
      Found.Mentioned.insert(Variable);
      if (!Understood.contains(Mention))
        Found.Escaped.insert(Variable);
    }
    return true;
  }

private:
  const VarDecl *understand(const Expr *Lvalue) {
    const DeclRefExpr *Root = rootOf(Lvalue);
    Understood.insert(Root);
    return Root ? variableOf(Root) : nullptr;
  }

  void modify(const Expr *Lvalue, bool IsStep) {
    if (const VarDecl *Variable = understand(Lvalue)) {
      Found.Modified.insert(Variable);
      if (!IsStep)
        Found.Replaced.insert(Variable);
    }
  }

  void measure(const Expr *Operand) {
    if (const VarDecl *Variable = understand(Operand))
      Found.Measured.insert(Variable);
  }

  Usage &Found;
  llvm::DenseSet<const DeclRefExpr *> Understood;
};

const FunctionDecl &ownerOf(const VarDecl &Local) {
  return *cast<FunctionDecl>(Local.getParentFunctionOrMethod());
}

enum class Event : std::uint8_t { None, Read, Assigned };

Event eventOf(const Stmt *Step, const VarDecl &Variable) {
  auto Is = [&](const Expr *Lvalue) {
    const DeclRefExpr *Root = rootOf(Lvalue);
    return Root && Root->getDecl() == &Variable;
  };
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(Step))
    return Cast->getCastKind() == CK_LValueToRValue && Is(Cast->getSubExpr()) ? Event::Read
                                                                              : Event::None;
  if (const auto *Unary = dyn_cast<UnaryOperator>(Step))
    return Unary->isIncrementDecrementOp() && Is(Unary->getSubExpr()) ? Event::Read : Event::None;
  const auto *Binary = dyn_cast<BinaryOperator>(Step);
  if (!Binary || !Binary->isAssignmentOp() || !Is(Binary->getLHS()))
    return Event::None;
  bool IsWhole = Binary->getOpcode() == BO_Assign && variableOf(Binary->getLHS());
  return IsWhole ? Event::Assigned : Event::Read;
}

/// Whether some path from the start of a block reads the variable before it assigns to it.
bool isReadFirst(const VarDecl &Variable, const CFGBlock &Start) {
  llvm::SmallSetVector<const CFGBlock *, 16> Reached;
  Reached.insert(&Start);
  for (std::size_t Next = 0; Next < Reached.size(); ++Next) {
    const CFGBlock *Block = Reached[Next];
    Event First = Event::None;
    for (const CFGElement &Element : *Block)
      if (std::optional<CFGStmt> Step = Element.getAs<CFGStmt>(); Step && First == Event::None)
        First = eventOf(Step->getStmt(), Variable);
    if (First == Event::Read)
      return true;
    if (First == Event::None)
      for (const CFGBlock::AdjacentBlock &Edge : Block->succs())
        if (const CFGBlock *To = Edge.isReachable() ? Edge : Edge.getPossiblyUnreachableBlock())
          Reached.insert(To);
  }
  return false;
}

} // namespace

const VarDecl *variableOf(const Expr *Expression) {
  const auto *Mention = dyn_cast<DeclRefExpr>(Expression->IgnoreParenImpCasts());
  const auto *Variable = Mention ? dyn_cast<VarDecl>(Mention->getDecl()) : nullptr;
  return Variable ? Variable->getCanonicalDecl() : nullptr;
}

Variables::Variables(ASTContext &Context) : Context(Context) {}
Variables::~Variables() = default;

const Usage &Variables::usageIn(const Stmt *Statement) {
  auto [Entry, IsNew] = Usages.try_emplace(Statement);
  if (IsNew)
    Classifier(Entry->second).TraverseStmt(Statement);
  return Entry->second;
}

const Usage &Variables::usageIn(const FunctionDecl &Function) {
  auto [Entry, IsNew] = Usages.try_emplace(&Function);
  if (IsNew)
    Classifier(Entry->second).TraverseDecl(&Function);
  return Entry->second;
}

bool Variables::isPlain(const VarDecl &Variable) {
  return Variable.hasLocalStorage() && !Variable.getType().isVolatileQualified() &&
         !usageIn(ownerOf(Variable)).Escaped.contains(&Variable);
}

bool Variables::isFixed(const VarDecl &Variable) {
  return isPlain(Variable) && !usageIn(ownerOf(Variable)).Modified.contains(&Variable);
}

const CFG *Variables::flowOf(const FunctionDecl &Function) {
  auto [Entry, IsNew] = Flows.try_emplace(&Function);
  if (IsNew) {
    CFG::BuildOptions Options;
    Options.setAllAlwaysAdd();
    Entry->second = CFG::buildCFG(&Function, Function.getBody(), &Context, Options);
  }
  return Entry->second.get();
}

bool Variables::isLiveAt(const VarDecl &Variable, const Stmt &Loop) {
  const FunctionDecl &Function = ownerOf(Variable);
  const CFG *Flow = flowOf(Function);
  // The flow graph leaves out the sizes in some types.
  if (!Flow || usageIn(Function).Sizes.contains(&Variable))
    return true;
  for (const CFGBlock *Block : *Flow)
    if (Block->getTerminatorStmt() == &Loop)
      return isReadFirst(Variable, *Block);
  return true;
}

bool Variables::mayBeUnset(const VarDecl &Variable) {
  if (isa<ParmVarDecl>(Variable) || Variable.hasInit() || !isPlain(Variable))
    return false;
  const CFG *Flow = flowOf(ownerOf(Variable));
  return !Flow || isReadFirst(Variable, Flow->getEntry());
}

} // namespace rcc::slicer
