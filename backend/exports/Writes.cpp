// Writes.cpp: follows a pointer from each of its uses outwards, through local variables, calls and
// launches, until it is read through, compared or dropped.
#include "backend/exports/Writes.h"

#include "backend/CheckLaunches.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace rcc {
namespace {

/// The answer for a pointer that goes where it cannot be followed.
bool pointsToMutable(const Expr &Pointer) {
  QualType Pointee = Pointer.getType()->getPointeeType();
  return Pointee.isNull() || !Pointee.getCanonicalType().isConstQualified();
}

const ValueDecl *namedBy(const Expr &Use) {
  const auto *Name = dyn_cast<DeclRefExpr>(Use.IgnoreParenCasts());
  return Name ? Name->getDecl() : nullptr;
}

/// Each method tells whether memory that its argument leads to may be written.
class Tracer {
public:
  explicit Tracer(ArrayRef<CheckedKernel> Kernels) : Kernels(Kernels) {}

  bool throughVariable(const VarDecl &Variable) {
    if (!Followed.insert(&Variable).second)
      return false;
    const auto *Function = dyn_cast<FunctionDecl>(Variable.getDeclContext());
    if (!Function || !Function->doesThisDeclarationHaveABody())
      return true;
    if (Indexed.insert(Function).second)
      index(*Function->getBody());
    return llvm::any_of(Uses.lookup(&Variable), [&](const Expr *Use) { return throughName(*Use); });
  }

private:
  void index(Stmt &Node) {
    if (const auto *Use = dyn_cast<DeclRefExpr>(&Node))
      Uses[Use->getDecl()].push_back(Use);
    for (Stmt *Child : Node.children())
      if (Child) {
        Parents[Child] = &Node;
        index(*Child);
      }
  }

  /// `Name` is the pointer variable itself.
  bool throughName(const Expr &Name) {
    const Stmt *User = Parents.lookup(&Name);
    if (const auto *Inner = dyn_cast<ParenExpr>(User))
      return throughName(*Inner);
    if (const auto *Unary = dyn_cast<UnaryOperator>(User); Unary && Unary->getOpcode() == UO_AddrOf)
      return pointsToMutable(Name);
    if (const auto *Binary = dyn_cast<BinaryOperator>(User);
        Binary && Binary->getOpcode() == BO_Assign)
      return false;
    if (isa<CastExpr, UnaryOperator, CompoundAssignOperator>(User))
      return throughValue(*cast<Expr>(User));
    return !isa<UnaryExprOrTypeTraitExpr>(User) && pointsToMutable(Name);
  }

  /// `Value` is computed from the pointer.
  bool throughValue(const Expr &Value) {
    const Stmt *User = Parents.lookup(&Value);
    if (!Value.getType()->isPointerType())
      return false;
    if (const auto *Declared = dyn_cast<DeclStmt>(User)) {
      for (const Decl *Each : Declared->decls())
        if (const auto *Local = dyn_cast<VarDecl>(Each); Local && Local->getInit() == &Value)
          return throughCopy(Value, Local);
      return false;
    }
    if (isa<IfStmt, WhileStmt, DoStmt, ForStmt, UnaryExprOrTypeTraitExpr>(User) ||
        (isa<CompoundStmt>(User) && !isa_and_nonnull<StmtExpr>(Parents.lookup(User))))
      return false;
    const auto *Outer = dyn_cast<Expr>(User);
    return Outer ? throughOperand(Value, *Outer) : pointsToMutable(Value);
  }

  bool throughOperand(const Expr &Value, const Expr &Outer) {
    const auto *Unary = dyn_cast<UnaryOperator>(&Outer);
    if (isa<ArraySubscriptExpr, MemberExpr>(Outer) || (Unary && Unary->getOpcode() == UO_Deref))
      return throughPlace(Outer);
    if (const auto *Cast = dyn_cast<CastExpr>(&Outer);
        Cast && Cast->getCastKind() == CK_PointerToIntegral) {
      const auto *Back = dyn_cast<CastExpr>(Parents.lookup(Cast));
      return pointsToMutable(Value) || (Back && throughValue(*Back));
    }
    bool IsWritten = false;
    if (const auto *Call = dyn_cast<CallExpr>(&Outer))
      IsWritten = throughArgument(Value, *Call);
    else if (const auto *Binary = dyn_cast<BinaryOperator>(&Outer))
      IsWritten = Binary->getOpcode() == BO_Assign &&
                  throughCopy(Value, dyn_cast_or_null<VarDecl>(namedBy(*Binary->getLHS())));
    else if (!isa<ParenExpr, CastExpr, UnaryOperator, ConditionalOperator>(Outer))
      IsWritten = pointsToMutable(Value);
    return IsWritten || throughValue(Outer);
  }

  bool throughCopy(const Expr &Value, const VarDecl *Target) {
    return Target && Target->hasLocalStorage() ? throughVariable(*Target) : pointsToMutable(Value);
  }

  /// `Place` is a part of the array.
  bool throughPlace(const Expr &Place) {
    const auto *Outer = dyn_cast<Expr>(Parents.lookup(&Place));
    if (!Outer || isa<UnaryExprOrTypeTraitExpr>(Outer))
      return !Outer;
    if (isa<CastExpr>(Outer)) // An array decays, and anything else is loaded.
      return Place.getType()->isArrayType() && throughValue(*Outer);
    if (const auto *Unary = dyn_cast<UnaryOperator>(Outer);
        Unary && Unary->getOpcode() == UO_AddrOf)
      return throughValue(*Outer);
    if (Outer->isLValue() || isa<ExtVectorElementExpr>(Outer))
      return Outer->isLValue() && throughPlace(*Outer);
    return !Place.getType().isConstQualified();
  }

  bool throughArgument(const Expr &Value, const CallExpr &Call) {
    const unsigned Position =
        llvm::find(llvm::ArrayRef(Call.getArgs(), Call.getNumArgs()), &Value) - Call.getArgs();
    if (const CheckedKernel *Kernel = kernelOf(Call, Kernels))
      return throughLaunch(*Kernel, Position);
    const FunctionDecl *Callee = Call.getDirectCallee();
    if (Callee && Callee->hasBody(Callee) && Position < Callee->getNumParams())
      return throughVariable(*Callee->getParamDecl(Position));
    return pointsToMutable(Value);
  }

  /// The kernel and the count come first, then any output, then the inputs and uniforms.
  bool throughLaunch(const CheckedKernel &Kernel, unsigned Position) {
    unsigned Next = Kernel.Result->isVoidType() ? 2 : 3;
    for (auto [Parameter, Use] : llvm::zip(Kernel.Parameters, Kernel.Shape.Roles))
      if ((Use == Role::Input || Use == Role::Uniform) && Next++ == Position)
        return Use == Role::Uniform && throughVariable(*Parameter);
    return true;
  }

  ArrayRef<CheckedKernel> Kernels;
  llvm::SmallPtrSet<const Decl *, 8> Followed, Indexed;
  llvm::DenseMap<const Stmt *, const Stmt *> Parents;
  llvm::DenseMap<const Decl *, SmallVector<const Expr *>> Uses;
};

} // namespace

bool mayWriteThrough(const ParmVarDecl &Parameter, ArrayRef<CheckedKernel> Kernels) {
  return Parameter.getType()->isPointerType() && Tracer(Kernels).throughVariable(Parameter);
}

} // namespace rcc
