// CheckLaunches.cpp: gives the variadic launch calls the type checking of a prototype.
//
//   double RCC_KERNEL scale(double in, RCC_UNIFORM double k);
//   rcc_foreach(scale, n, y, x, 2);     // checked as (double *, const double *, double)
#include "backend/CheckLaunches.h"

#include "backend/LowerKernels.h"
#include "pragmas/Diagnostics.h"

#include "clang/AST/Expr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Initialization.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace rcc {
namespace {

/// The kernel and the count come before the arguments that depend on the kernel.
constexpr unsigned FixedArguments = 2;

class Checker {
public:
  Checker(Sema &Actions, ArrayRef<CheckedKernel> Kernels)
      : Actions(Actions), Context(Actions.getASTContext()), Kernels(Kernels) {}

  void visit(Stmt *Statement) {
    if (!Statement)
      return;
    for (Stmt *Child : Statement->children())
      visit(Child);
    if (const auto *Declarations = dyn_cast<DeclStmt>(Statement))
      for (const Decl *Declared : Declarations->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(Declared);
            Variable && Variable->getType()->isPointerType())
          visitSizes(Variable->getType());
    auto *Call = dyn_cast<CallExpr>(Statement);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (!Callee || Call->containsErrors())
      return;
    if (Callee->getName() == LaunchForeach || Callee->getName() == LaunchReduce)
      check(*Call, Callee->getName() == LaunchReduce);
  }

  /// The sizes in a type such as `double (*)[n]` are evaluated too.
  void visitSizes(QualType Type) {
    while (!Type.isNull() && Type->isVariablyModifiedType()) {
      const ArrayType *Array = Context.getAsArrayType(Type);
      if (const auto *Variable = dyn_cast_or_null<VariableArrayType>(Array))
        visit(Variable->getSizeExpr());
      Type = Array ? Array->getElementType() : Type->getPointeeType();
    }
  }

private:
  DiagnosticBuilder report(const Expr &At, diag::ID Which) const {
    return diag::report(Context.getDiagnostics(),
                        Context.getSourceManager().getFileLoc(At.getExprLoc()), Which);
  }

  const CheckedKernel *findKernel(const Expr &Name, bool IsReduction) const {
    const auto *Text = dyn_cast<StringLiteral>(&Name);
    const auto *Reference = dyn_cast<DeclRefExpr>(&Name);
    for (const CheckedKernel &Kernel : Kernels) {
      if (Kernel.Shape.Reduction.has_value() != IsReduction)
        continue;
      if (IsReduction ? Text && Text->getBytes() == Kernel.Shape.Name
                      : Reference && declaresSameEntity(Reference->getDecl(), Kernel.Functions[0]))
        return &Kernel;
    }
    return nullptr;
  }

  SmallVector<QualType> argumentTypes(const CheckedKernel &Kernel) const {
    SmallVector<QualType> Types;
    if (!Kernel.Result->isVoidType())
      Types.push_back(Context.getPointerType(Kernel.Result));
    for (auto [Parameter, Use] : llvm::zip(Kernel.Parameters, Kernel.Shape.Roles)) {
      QualType Type = Parameter->getType().getUnqualifiedType();
      if (Use == Role::Input)
        Types.push_back(Context.getPointerType(Type.withConst()));
      else if (Use == Role::Uniform)
        Types.push_back(Type);
    }
    return Types;
  }

  bool converts(QualType From, QualType To) const {
    if (!To->isPointerType())
      return From->isRealType();
    if (!From->isPointerType())
      return false;
    QualType Source = From->getPointeeType(), Target = To->getPointeeType();
    return (Target.isConstQualified() || !Source.isConstQualified()) &&
           (Source->isVoidType() || Target->isVoidType() ||
            Context.hasSameUnqualifiedType(Source, Target));
  }

  void check(CallExpr &Call, bool IsReduction) {
    const Expr &Name = *Call.getArg(0)->IgnoreParenCasts();
    const CheckedKernel *Kernel = findKernel(Name, IsReduction);
    if (!Kernel) {
      report(Name, IsReduction ? diag::NotAReduction : diag::NotAKernel);
      return;
    }
    SmallVector<QualType> Types = argumentTypes(*Kernel);
    unsigned Given = Call.getNumArgs() - FixedArguments;
    if (Given != Types.size()) {
      report(Call, diag::LaunchArity)
          << Kernel->Shape.Name << static_cast<unsigned>(Types.size()) << Given;
      return;
    }
    for (auto [Position, Type] : llvm::enumerate(Types)) {
      Expr *Argument = Call.getArg(FixedArguments + Position);
      if (!converts(Argument->getType(), Type)) {
        report(*Argument, diag::LaunchArgument)
            << Kernel->Shape.Name << Type << Argument->getType();
        continue;
      }
      ExprResult Converted = Actions.PerformCopyInitialization(
          InitializedEntity::InitializeParameter(Context, Type, false), {}, Argument);
      if (Converted.isUsable())
        Call.setArg(FixedArguments + Position, Converted.get());
    }
  }

  Sema &Actions;
  ASTContext &Context;
  ArrayRef<CheckedKernel> Kernels;
};

} // namespace

void checkLaunches(Sema &Sema, ArrayRef<Decl *> Declarations, ArrayRef<CheckedKernel> Kernels) {
  Checker Rules(Sema, Kernels);
  for (Decl *Declaration : Declarations)
    if (auto *Function = dyn_cast<FunctionDecl>(Declaration))
      if (Function->doesThisDeclarationHaveABody()) {
        for (const ParmVarDecl *Parameter : Function->parameters())
          Rules.visitSizes(Parameter->getOriginalType());
        Rules.visit(Function->getBody());
      }
}

} // namespace rcc
