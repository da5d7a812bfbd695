// CheckLaunches.cpp: gives the variadic launch calls the type checking of a prototype.
//
//   double RCC_KERNEL scale(double in, RCC_UNIFORM double k);
//   rcc_foreach(scale, n, y, x, 2);     // checked as (rcc_index, double *, const double *, double)
#include "backend/CheckLaunches.h"

#include "backend/LowerKernels.h"
#include "backend/Types.h"
#include "backend/Walk.h"
#include "pragmas/Diagnostics.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Initialization.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace rcc {
namespace {

/// The kernel and the extent come before the arguments that depend on the kernel.
constexpr unsigned FixedArguments = 2;

/// Clang turns a matrix among variable arguments into `(__builtin_trap(), matrix)`.
Expr *withoutTrap(Expr *Argument) {
  auto *Comma = dyn_cast<BinaryOperator>(Argument);
  return Comma && Comma->isCommaOp() ? Comma->getRHS() : Argument; // A written one has parentheses.
}

class Checker {
public:
  Checker(Sema &Actions, ArrayRef<CheckedKernel> Kernels, const Pragmas &Found)
      : Actions(Actions), Context(Actions.getASTContext()), Kernels(Kernels), Found(Found) {}

  void check(CallExpr &Call) {
    const CheckedKernel *Kernel = findKernel(Call);
    if (!Kernel)
      return;
    if (Call.getNumArgs() < FixedArguments) {
      report(Call, diag::LaunchExtent) << false;
      return;
    }
    for (Expr *&Argument : MutableArrayRef(Call.getArgs(), Call.getNumArgs()))
      Argument = withoutTrap(Argument);
    checkExtent(Call);
    SmallVector<QualType> Types = argumentTypes(*Kernel);
    unsigned Given = Call.getNumArgs() - FixedArguments;
    if (Given != Types.size()) {
      report(Call, diag::LaunchArity)
          << Kernel->Shape.Name << static_cast<unsigned>(Types.size()) << Given;
      return;
    }
    for (auto [Position, Type] : llvm::enumerate(Types)) {
      Expr &Argument = *Call.getArg(FixedArguments + Position);
      const bool IsNull = Type->isPointerType() && isUniform(*Kernel, Position) &&
                          Argument.isNullPointerConstant(Context, Expr::NPC_NeverValueDependent);
      if (!IsNull && !converts(Argument.getType(), Type))
        report(Argument, diag::LaunchArgument) << Kernel->Shape.Name << Type << Argument.getType();
      else if (IsNull || !Type->isPointerType()) // All pointers are alike in IR.
        convert(Call, FixedArguments + Position, Type);
    }
  }

private:
  DiagnosticBuilder report(const Expr &At, diag::ID Which) const {
    return diag::report(Context.getDiagnostics(),
                        Context.getSourceManager().getFileLoc(At.getExprLoc()), Which);
  }

  /// Null if there is none, which has then been reported, here or at the kernel.
  const CheckedKernel *findKernel(const CallExpr &Call) const {
    if (const CheckedKernel *Kernel = kernelOf(Call, Kernels))
      return Kernel;
    const Expr &Name = *Call.getArg(0)->IgnoreParenCasts();
    const bool IsReduction = Call.getDirectCallee()->getName() == LaunchReduce;
    const auto *Text = dyn_cast<StringLiteral>(&Name);
    const auto *Reference = dyn_cast<DeclRefExpr>(&Name);
    auto IsNamed = [&](StringRef Reduction) { return Text && Text->getBytes() == Reduction; };
    const bool IsBroken =
        IsReduction
            ? llvm::any_of(Found.Reductions,
                           [&](const ReducePragma &Each) { return IsNamed(Each.Name.Value); })
            : Reference && isa<FunctionDecl>(Reference->getDecl()) &&
                  hasMark(*Reference->getDecl(), KernelMark);
    if (!IsBroken || !Context.getDiagnostics().hasErrorOccurred())
      report(Name, IsReduction ? diag::NotAReduction : diag::NotAKernel);
    return nullptr;
  }

  void checkExtent(CallExpr &Call) {
    QualType Type = Call.getArg(1)->getType();
    if (Type->isArithmeticType())
      convert(Call, 1, Context.getIntTypeForBitwidth(64, /*Signed=*/true));
    else if (!isStruct(Type, "rcc_grid"))
      report(*Call.getArg(1), diag::LaunchExtent) << true << Type;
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

  static bool isUniform(const CheckedKernel &Kernel, std::size_t Position) {
    const std::size_t Outputs = Kernel.Result->isVoidType() ? 0 : 1;
    return Position >= Outputs && Kernel.Shape.Roles[Position - Outputs] == Role::Uniform;
  }

  bool converts(QualType From, QualType To) const {
    if (To->isPointerType())
      return From->isPointerType() && pointsTo(From->getPointeeType(), To->getPointeeType());
    if (From->isRealType())
      return To->isArithmeticType() || To->isExtVectorType();
    return (From->isAnyComplexType() && To->isAnyComplexType()) ||
           Context.hasSameUnqualifiedType(From, To);
  }

  /// An array of fixed size may be given by its first element, as in `int counts[256]`.
  bool pointsTo(QualType Source, QualType Target) const {
    Qualifiers Had, Kept;
    Source = Context.getUnqualifiedArrayType(Source, Had);
    Target = Context.getUnqualifiedArrayType(Target, Kept);
    if (Had.hasConst() && !Kept.hasConst())
      return false;
    const ConstantArrayType *Array = Context.getAsConstantArrayType(Target);
    return Source->isVoidType() || Target->isVoidType() ||
           Context.typesAreCompatible(Source, Target) ||
           (Array && Context.typesAreCompatible(Source, Array->getElementType()));
  }

  void convert(CallExpr &Call, unsigned Position, QualType Type) {
    ExprResult Converted = Actions.PerformCopyInitialization(
        InitializedEntity::InitializeParameter(Context, Type, false), {}, Call.getArg(Position));
    if (Converted.isUsable())
      Call.setArg(Position, Converted.get());
  }

  Sema &Actions;
  ASTContext &Context;
  ArrayRef<CheckedKernel> Kernels;
  const Pragmas &Found;
};

} // namespace

CallExpr *asLaunch(Stmt &Statement) {
  auto *Call = dyn_cast<CallExpr>(&Statement);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && !Call->containsErrors() &&
                 (Callee->getName() == LaunchForeach || Callee->getName() == LaunchReduce)
             ? Call
             : nullptr;
}

const CheckedKernel *kernelOf(const CallExpr &Call, ArrayRef<CheckedKernel> Kernels) {
  if (!asLaunch(const_cast<CallExpr &>(Call)))
    return nullptr;
  const Expr *Name = Call.getArg(0)->IgnoreParenCasts();
  const bool IsReduction = Call.getDirectCallee()->getName() == LaunchReduce;
  const auto *Text = dyn_cast<StringLiteral>(Name);
  const auto *Reference = dyn_cast<DeclRefExpr>(Name);
  for (const CheckedKernel &Kernel : Kernels)
    if (Kernel.Shape.Reduction.has_value() == IsReduction &&
        (IsReduction ? Text && Text->getBytes() == Kernel.Shape.Name
                     : Reference && declaresSameEntity(Reference->getDecl(), Kernel.Functions[0])))
      return &Kernel;
  return nullptr;
}

const Expr *outputArgument(const CallExpr &Launch, const CheckedKernel &Kernel) {
  return Kernel.Result->isVoidType() ? nullptr : Launch.getArg(FixedArguments);
}

ArrayRef<const Expr *> elementArguments(const CallExpr &Launch, const CheckedKernel &Kernel) {
  return ArrayRef(Launch.getArgs(), Launch.getNumArgs())
      .drop_front(FixedArguments + (outputArgument(Launch, Kernel) ? 1 : 0));
}

void checkLaunches(Sema &Sema, ArrayRef<Decl *> Declarations, ArrayRef<CheckedKernel> Kernels,
                   const Pragmas &Found) {
  Checker Rules(Sema, Kernels, Found);
  for (FunctionDecl *Function : definedFunctions(Declarations))
    walk(*Function, {.OnStatement = [&](Stmt &Statement) {
      if (CallExpr *Launch = asLaunch(Statement))
        Rules.check(*Launch);
    }});
}

} // namespace rcc
