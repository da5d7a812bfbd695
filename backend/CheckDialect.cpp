// CheckDialect.cpp: the rules for marks, names, casts and the restricted profile.
//
//   double scale(double in, RCC_UNIFORM double k);      // not a kernel, so the mark does nothing
//
// They apply to the user's own code, and not to the runtime's or the system's headers.
#include "backend/CheckDialect.h"

#include "backend/CheckHandles.h"
#include "backend/CheckKernels.h"
#include "backend/Types.h"
#include "backend/Walk.h"
#include "pragmas/Diagnostics.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace rcc {
namespace {

/// The numbers that an array, a vector, a matrix or a complex number is made of.
QualType scalarOf(QualType Type) {
  QualType Element(Type->getBaseElementTypeUnsafe(), 0);
  if (const auto *Atomic = Element->getAs<AtomicType>())
    return scalarOf(Atomic->getValueType());
  if (const auto *Vector = Element->getAs<VectorType>())
    return Vector->getElementType();
  if (const auto *Matrix = Element->getAs<MatrixType>())
    return Matrix->getElementType();
  const auto *Complex = Element->getAs<ComplexType>();
  return Complex ? Complex->getElementType() : Element;
}

bool isDefinition(const NamedDecl &Named) {
  if (const auto *Function = dyn_cast<FunctionDecl>(&Named))
    return Function->doesThisDeclarationHaveABody();
  if (const auto *Variable = dyn_cast<VarDecl>(&Named))
    return Variable->hasGlobalStorage() &&
           Variable->isThisDeclarationADefinition() != VarDecl::DeclarationOnly;
  const auto *Tag = dyn_cast<TagDecl>(&Named);
  return !Tag || Tag->isThisDeclarationADefinition();
}

class Checker {
public:
  Checker(ASTContext &Context, const Pragmas &Found) : Context(Context), Found(Found) {
    for (const ReducePragma &Pragma : Found.Reductions)
      if (const FunctionDecl *Function = partsNamedBy(Context, Pragma)[Accumulator])
        Accumulators.insert(Function->getCanonicalDecl());
  }

  void check(const Decl &Declaration) const {
    const auto *Named = dyn_cast<NamedDecl>(&Declaration);
    if (!Named || Named->isInvalidDecl() || Named->isImplicit())
      return;
    checkMarks(*Named);
    checkName(*Named);
    if (Found.IsRestricted)
      checkRestricted(*Named);
  }

  void check(const Stmt &Statement) const {
    if (const auto *Cast = dyn_cast<CStyleCastExpr>(&Statement))
      checkVectorCast(*Cast);
    if (const auto *Value = dyn_cast<Expr>(&Statement); Value && Found.IsRestricted)
      checkRestricted(*Value);
  }

private:
  DiagnosticBuilder report(SourceLocation At, diag::ID Which) const {
    return diag::report(Context.getDiagnostics(), At, Which);
  }

  bool runsForElements(const FunctionDecl *Function) const {
    return Function && (hasMark(*Function->getMostRecentDecl(), KernelMark) ||
                        Accumulators.contains(Function->getCanonicalDecl()));
  }

  void checkMarks(const NamedDecl &Named) const {
    if (hasMark(Named, KernelMark) && !isa<FunctionDecl>(Named))
      report(Named.getLocation(), diag::StrayKernelMark) << &Named;
    if (hasMark(Named, UniformMark) &&
        !(isa<ParmVarDecl>(Named) &&
          runsForElements(dyn_cast<FunctionDecl>(Named.getDeclContext()))))
      report(Named.getLocation(), diag::StrayUniformMark) << &Named;
  }

  void checkName(const NamedDecl &Named) const {
    if (Named.getIdentifier() && Named.getName().starts_with("rcc_") && isDefinition(Named) &&
        Named.getDeclContext()->getRedeclContext()->isFileContext())
      report(Named.getLocation(), diag::ReservedPrefix) << &Named;
  }

  /// Between integers of one width, the bits mean what a cast of each lane would give.
  void checkVectorCast(const CStyleCastExpr &Cast) const {
    QualType From = Cast.getSubExpr()->getType(), To = Cast.getType();
    if (Cast.getCastKind() != CK_BitCast || !From->isExtVectorType() || !To->isExtVectorType() ||
        Context.getSourceManager().isInSystemMacro(Cast.getBeginLoc()))
      return;
    QualType FromLane = scalarOf(From), ToLane = scalarOf(To);
    if (FromLane->isIntegerType() != ToLane->isIntegerType() ||
        Context.getTypeSize(FromLane) != Context.getTypeSize(ToLane))
      report(Cast.getBeginLoc(), diag::VectorCast) << From << To << Cast.getSourceRange();
  }

  void checkRestricted(SourceLocation At, QualType Type) const {
    const SourceManager &Sources = Context.getSourceManager();
    if (isFromRuntime(Sources, Sources.getSpellingLoc(At))) // It is inside one of its macros.
      return;
    QualType Scalar = scalarOf(Type);
    if (Scalar->isPointerType())
      report(At, diag::RestrictedPointer) << Type;
    else if (Scalar->isRealType() && Context.getTypeSize(Scalar) > 32)
      report(At, diag::RestrictedWidth) << Type;
  }

  void checkRestricted(const NamedDecl &Named) const {
    if (const auto *Function = dyn_cast<FunctionDecl>(&Named))
      return checkRestricted(Named.getLocation(), Function->getReturnType());
    const auto *Object = dyn_cast<DeclaratorDecl>(&Named);
    const auto *Parameter = dyn_cast<ParmVarDecl>(&Named);
    if (Object && (!Parameter || roleOf(*Parameter) < Role::Context))
      checkRestricted(Named.getLocation(), Object->getType());
  }

  /// Looks at the expressions that bring in a type which no declaration in the file has.
  void checkRestricted(const Expr &Value) const {
    const auto *Unary = dyn_cast<UnaryOperator>(&Value);
    const auto *Call = dyn_cast<CallExpr>(&Value);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (isa<IntegerLiteral, FloatingLiteral, CStyleCastExpr, CompoundLiteralExpr>(Value) ||
        (Unary && Unary->getOpcode() == UO_AddrOf) || (Callee && !isUsersOwn(*Callee)))
      checkRestricted(Value.getExprLoc(), Value.getType());
  }

  ASTContext &Context;
  const Pragmas &Found;
  llvm::SmallPtrSet<const FunctionDecl *, 8> Accumulators;
};

} // namespace

void checkDialect(ArrayRef<Decl *> Declarations, const Pragmas &Found) {
  if (Declarations.empty())
    return;
  const Checker Rules(Declarations.front()->getASTContext(), Found);
  for (Decl *Declaration : Declarations) {
    if (isUsersOwn(*Declaration))
      walk(*Declaration, {.OnStatement = [&](Stmt &Statement) { Rules.check(Statement); },
                          .OnDeclaration = [&](Decl &Inner) { Rules.check(Inner); }});
    if (!isFromRuntime(*Declaration))
      checkHandles(*Declaration);
  }
}

} // namespace rcc
