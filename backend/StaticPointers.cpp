#include "backend/StaticPointers.h"

#include "backend/CheckLaunches.h"
#include "backend/Walk.h"

#include "clang/AST/ASTContext.h"

using namespace clang;

namespace rcc {
namespace {

bool holdsPointer(QualType Type) {
  const clang::Type *Element = Type.getAtomicUnqualifiedType()->getBaseElementTypeUnsafe();
  const RecordDecl *Record = Element->getAsRecordDecl();
  return Element->isPointerType() ||
         (Record && llvm::any_of(Record->fields(), [](const FieldDecl *Field) {
            return holdsPointer(Field->getType());
          }));
}

/// What the lvalue `Place` is a part of: another lvalue, or a pointer. Null for a whole variable.
const Expr *baseOf(const Expr &Place) {
  const Expr *Bare = Place.IgnoreParens();
  if (const auto *Member = dyn_cast<MemberExpr>(Bare))
    return Member->getBase();
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Bare)) {
    const auto *Decay = dyn_cast<CastExpr>(Element->getBase());
    const bool IsArray = Decay && Decay->getCastKind() == CK_ArrayToPointerDecay;
    return IsArray ? Decay->getSubExpr() : Element->getBase();
  }
  if (const auto *Lanes = dyn_cast<ExtVectorElementExpr>(Bare))
    return Lanes->getBase();
  if (const auto *Cell = dyn_cast<MatrixSubscriptExpr>(Bare))
    return Cell->getBase();
  const auto *Unary = dyn_cast<UnaryOperator>(Bare);
  return Unary ? Unary->getSubExpr() : nullptr;
}

const VarDecl *variableNamed(const Expr &Name) {
  const auto *Reference = dyn_cast<DeclRefExpr>(Name.IgnoreParens());
  return Reference ? dyn_cast<VarDecl>(Reference->getDecl()) : nullptr;
}

/// The variable from which `Place` is reached, by members, subscripts and stars.
const VarDecl *rootOf(const Expr &Place) {
  const Expr *Base = baseOf(*Place.IgnoreParenCasts());
  return Base ? rootOf(*Base) : variableNamed(*Place.IgnoreParenCasts());
}

} // namespace

bool isIndirect(const Expr &Place) {
  const Expr *Base = baseOf(Place);
  return Base && (!Base->isLValue() || isIndirect(*Base));
}

const VarDecl *StaticPointers::ownerOf(const Expr &Place) const {
  if (const Expr *Base = baseOf(Place))
    return Base->isLValue() ? ownerOf(*Base) : targetOf(*Base);
  const VarDecl *Variable = variableNamed(Place);
  if (!Variable || !Variable->hasGlobalStorage())
    return nullptr;
  const QualType Type = Variable->getType();
  return Type.isConstant(Variable->getASTContext()) && !holdsPointer(Type) ? nullptr : Variable;
}

/// The same as targetOf(), for what is stored in the lvalue `Place`.
const VarDecl *StaticPointers::heldBy(const Expr &Place) const {
  if (const VarDecl *Owner = ownerOf(Place); Owner && holdsPointer(Place.getType()))
    return Owner;
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(Place.IgnoreParens()))
    return targetOf(*Literal->getInitializer());
  if (const Expr *Base = baseOf(Place)) {
    if (!holdsPointer(Place.getType()))
      return nullptr;
    return Base->isLValue() ? heldBy(*Base) : targetOf(*Base);
  }
  return Targets.lookup(variableNamed(Place));
}

const VarDecl *StaticPointers::targetOf(const Expr &Value) const {
  const Expr *Bare = Value.IgnoreParens();
  if (Bare->isLValue()) { // Its address is taken, or it decays.
    const VarDecl *Owner = ownerOf(*Bare);
    return Owner ? Owner : heldBy(*Bare);
  }
  if (const auto *Cast = dyn_cast<CastExpr>(Bare); Cast && Cast->getCastKind() == CK_LValueToRValue)
    return heldBy(*Cast->getSubExpr());
  if (const auto *Unary = dyn_cast<UnaryOperator>(Bare); Unary && Unary->isIncrementDecrementOp())
    return heldBy(*Unary->getSubExpr());
  if (const auto *Binary = dyn_cast<BinaryOperator>(Bare)) {
    if (Binary->isCompoundAssignmentOp())
      return heldBy(*Binary->getLHS());
    if (Binary->isAssignmentOp() || Binary->isCommaOp())
      return targetOf(*Binary->getRHS());
    const bool IsLeft = Binary->getLHS()->getType()->isPointerType();
    if (IsLeft || Binary->getRHS()->getType()->isPointerType())
      return Binary->getType()->isPointerType()
                 ? targetOf(*(IsLeft ? Binary->getLHS() : Binary->getRHS()))
                 : nullptr;
  }
  if (const auto *Block = dyn_cast<StmtExpr>(Bare)) {
    const auto *Last = dyn_cast_or_null<Expr>(Block->getSubStmt()->body_back());
    return Last ? targetOf(*Last) : nullptr;
  }
  if (isa<CallExpr, AtomicExpr, UnaryExprOrTypeTraitExpr>(Bare) && !holdsPointer(Bare->getType()))
    return nullptr;
  if (const auto *Call = dyn_cast<CallExpr>(Bare); Call && Call->getDirectCallee())
    if (const FunctionDecl *Defined = Call->getDirectCallee()->getDefinition())
      return Targets.lookup(Defined);
  for (const Stmt *Child : Bare->children())
    if (const auto *Operand = dyn_cast_or_null<Expr>(Child))
      if (const VarDecl *Target = targetOf(*Operand))
        return Target;
  return nullptr;
}

void StaticPointers::note(const Decl *Holder, const Expr *Value) {
  if (const VarDecl *Target = Holder && Value ? targetOf(*Value) : nullptr)
    Targets.try_emplace(Holder, Target);
}

void StaticPointers::visitCall(const CallExpr &Call) {
  if (const CheckedKernel *Kernel = kernelOf(Call, Kernels)) {
    // Inputs and uniforms are the leading parameters.
    for (auto [Parameter, Use, Given] :
         llvm::zip(Kernel->Parameters, Kernel->Shape.Roles, elementArguments(Call, *Kernel)))
      if (Use == Role::Uniform)
        note(Parameter, Given);
  } else if (const FunctionDecl *Callee = Call.getDirectCallee();
             Callee && Callee->hasBody(Callee)) {
    for (auto [Parameter, Given] : llvm::zip(Callee->parameters(), Call.arguments()))
      note(Parameter, Given);
  }
}

void StaticPointers::visit(const Stmt &Statement, const FunctionDecl &Inside) {
  if (const auto *Declared = dyn_cast<DeclStmt>(&Statement)) {
    for (const Decl *Each : Declared->decls())
      if (const auto *Local = dyn_cast<VarDecl>(Each))
        note(Local, Local->getInit());
  } else if (const auto *Binary = dyn_cast<BinaryOperator>(&Statement)) {
    if (Binary->getOpcode() == BO_Assign)
      note(rootOf(*Binary->getLHS()), Binary->getRHS());
  } else if (const auto *Return = dyn_cast<ReturnStmt>(&Statement)) {
    note(&Inside, Return->getRetValue());
  } else if (const auto *Call = dyn_cast<CallExpr>(&Statement)) {
    visitCall(*Call);
  }
}

void StaticPointers::trace(ArrayRef<const FunctionDecl *> Functions) {
  for (std::optional<unsigned> Known; Known != Targets.size();) {
    Known = Targets.size();
    for (const FunctionDecl *Function : Functions)
      walk(const_cast<FunctionDecl &>(*Function),
           {.OnStatement = [&](Stmt &Statement) { visit(Statement, *Function); }});
  }
}

void StaticPointers::adopt(const ParmVarDecl &Parameter, const StaticPointers &Other) {
  if (const VarDecl *Target = Other.Targets.lookup(&Parameter))
    Targets.try_emplace(&Parameter, Target);
}

} // namespace rcc
