// CheckKernels.cpp: the rules for the signatures of foreach kernels and of a reduction's parts.
//
// A kernel whose parameters break a rule is still returned, so that its launches do not add
// errors about an unknown name.
#include "backend/CheckKernels.h"

#include "pragmas/Diagnostics.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace rcc {
namespace {

bool hasMark(const Decl &Declaration, StringRef Mark) {
  return llvm::any_of(Declaration.specific_attrs<AnnotateAttr>(),
                      [&](const AnnotateAttr *Note) { return Note->getAnnotation() == Mark; });
}

bool isTypedef(QualType Type, StringRef Name) {
  const auto *Alias = Type->getAs<TypedefType>();
  return Alias && Alias->getDecl()->getName() == Name;
}

Role roleOf(const ParmVarDecl &Parameter) {
  if (hasMark(Parameter, "rcc.uniform"))
    return Role::Uniform;
  if (isTypedef(Parameter.getType(), "rcc_context"))
    return Role::Context;
  StringRef Name = Parameter.getName();
  if (isTypedef(Parameter.getType(), "rcc_index") && (Name == "x" || Name == "y" || Name == "z"))
    return Role::Coordinate;
  return Role::Input;
}

class Checker {
public:
  explicit Checker(ASTContext &Context) : Context(Context) {}

  std::optional<CheckedKernel> checkForeach(const FunctionDecl &Function) {
    if (!Function.isThisDeclarationADefinition()) {
      if (!Function.isDefined())
        report(Function, diag::KernelNotDefined);
      return std::nullopt;
    }
    CheckedKernel Checked =
        checkElementFunction(Function, Function.getName(), Function.parameters());
    Checked.Shape.IsExported = Function.isExternallyVisible();
    Checked.Result = Function.getReturnType().getUnqualifiedType();
    if (!Checked.Result->isVoidType() && !isNumber(Checked.Result))
      report(Function, diag::KernelResult) << Checked.Result;
    if (Checked.Result->isVoidType() && !variesByElement(Checked))
      report(Function, diag::KernelDoesNothing);
    return Checked;
  }

  std::optional<CheckedKernel> checkReduction(const ReducePragma &Pragma) {
    if (!lookup(Pragma.Name.Value).empty())
      diag::report(Context.getDiagnostics(), Pragma.Name.Location, diag::RepeatedReduction)
          << Pragma.Name.Value << 1;
    const FunctionDecl *Step = findPart(Pragma, Accumulator);
    if (!Step)
      return std::nullopt;
    QualType State = firstPointee(*Step);
    if (State.isNull() || !Step->getReturnType()->isVoidType()) {
      report(*Step, diag::AccumulatorSignature);
      notePragma(Pragma);
      return std::nullopt;
    }
    CheckedKernel Checked =
        checkElementFunction(*Step, Pragma.Name.Value, Step->parameters().drop_front());
    if (!variesByElement(Checked)) {
      report(*Step, diag::AccumulatorNeedsInput);
      notePragma(Pragma);
    }
    Checked.Result = Checked.AccumulatorType = State;
    Checked.Shape.IsExported = !llvm::any_of(Checked.Parameters, [](const ParmVarDecl *Parameter) {
      return Parameter->getType()->isPointerType();
    });
    Reducer Reduction;
    Reduction.AccumulatorSize = Context.getTypeSizeInChars(State).getQuantity();
    Reduction.AccumulatorAlignment = Context.getTypeAlignInChars(State).getQuantity();
    for (ReducePart Part : {Initializer, Accumulator, Combiner, OutConverter, Halter}) {
      Reduction.Parts[Part] = Pragma.Parts[Part].Value;
      if (Part != Accumulator)
        checkPart(Pragma, Part, Checked);
    }
    Checked.Shape.Reduction = std::move(Reduction);
    if (Pragma.Parts[Combiner].Value.empty() && !accumulatorCanCombine(Checked))
      diag::report(Context.getDiagnostics(), Pragma.Name.Location, diag::CombinerNeeded)
          << Pragma.Name.Value << State;
    return Checked;
  }

private:
  DiagnosticBuilder report(const NamedDecl &About, diag::ID Which) const {
    DiagnosticBuilder Builder = diag::report(Context.getDiagnostics(), About.getLocation(), Which);
    Builder << &About;
    return Builder;
  }

  void notePragma(const ReducePragma &Pragma) const {
    diag::report(Context.getDiagnostics(), Pragma.Name.Location, diag::InReduction)
        << Pragma.Name.Value;
  }

  DeclContextLookupResult lookup(StringRef Name) const {
    return Context.getTranslationUnitDecl()->lookup(&Context.Idents.get(Name));
  }

  /// A number that fits one argument cell and is laid out in memory as it is in a register.
  bool isNumber(QualType Type) const {
    return Type->isRealType() && !Type->isBitIntType() && !Type->isIncompleteType() &&
           Context.getTypeSize(Type) <= 64;
  }

  static bool variesByElement(const CheckedKernel &Checked) {
    return llvm::is_contained(Checked.Shape.Roles, Role::Input) ||
           llvm::is_contained(Checked.Shape.Roles, Role::Coordinate);
  }

  bool accumulatorCanCombine(const CheckedKernel &Checked) const {
    return Checked.Shape.Roles == std::vector{Role::Input} &&
           Context.hasSameUnqualifiedType(Checked.Parameters[0]->getType(),
                                          Checked.AccumulatorType);
  }

  /// What the first parameter points to, if that is something a function can update.
  static QualType firstPointee(const FunctionDecl &Function) {
    if (Function.param_empty())
      return {};
    QualType Pointee = Function.getParamDecl(0)->getType()->getPointeeType();
    bool Usable = !Pointee.isNull() && !Pointee.isConstQualified() &&
                  !Pointee->isIncompleteType() && !Pointee->isFunctionType() &&
                  Pointee->isConstantSizeType();
    return Usable ? Pointee : QualType();
  }

  /// Lowering finds a function by its name, and needs its body.
  void checkSymbol(const FunctionDecl &Function) const {
    if (Function.hasAttr<AsmLabelAttr>() || Function.hasAttr<OverloadableAttr>() ||
        Context.GetGVALinkageForFunction(&Function) == GVA_AvailableExternally)
      report(Function, diag::KernelSymbol);
  }

  CheckedKernel checkElementFunction(const FunctionDecl &Function, StringRef Name,
                                     ArrayRef<ParmVarDecl *> Parameters) {
    CheckedKernel Checked;
    Checked.Shape.Name = Name.str();
    Checked.Functions = {&Function};
    Checked.Parameters = Parameters;
    checkSymbol(Function);
    if (Function.isVariadic())
      report(Function, diag::KernelVariadic);
    Role Latest = Role::Input;
    for (const ParmVarDecl *Parameter : Parameters) {
      Role Use = roleOf(*Parameter);
      QualType Type = Parameter->getType();
      if (Use == Role::Coordinate && Parameter->getName() != "x")
        report(*Parameter, diag::HigherCoordinate);
      else if (Latest >= Role::Context && Use <= Latest)
        report(*Parameter, diag::ParameterOrder);
      else if (Use == Role::Input && !isNumber(Type))
        report(*Parameter, diag::InputType) << Type;
      else if (Use == Role::Uniform && !isNumber(Type) && !Type->isPointerType())
        report(*Parameter, diag::UniformType) << Type;
      Latest = std::max(Latest, Use);
      Checked.Shape.Roles.push_back(Use);
    }
    return Checked;
  }

  const FunctionDecl *findPart(const ReducePragma &Pragma, ReducePart Part) const {
    const Clause &Named = Pragma.Parts[Part];
    if (Named.Value.empty())
      return nullptr;
    const auto *Function = lookup(Named.Value).find_first<FunctionDecl>();
    if (Function && Function->isDefined() && !Function->isExternallyVisible())
      return Function->getDefinition();
    diag::report(Context.getDiagnostics(), Named.Location, diag::PartNotDefined)
        << ReducePartNames[Part] << Named.Value;
    return nullptr;
  }

  QualType signatureOf(ReducePart Part, const CheckedKernel &Checked) const {
    QualType Mutable = Context.getPointerType(Checked.AccumulatorType);
    QualType Constant = Context.getPointerType(Checked.AccumulatorType.withConst());
    switch (Part) {
    case Combiner:
      return Context.getFunctionType(Context.VoidTy, {Mutable, Constant}, {});
    case OutConverter:
      return Context.getFunctionType(Context.VoidTy,
                                     {Context.getPointerType(Checked.Result), Constant}, {});
    case Halter:
      return Context.getFunctionType(Context.BoolTy, {Constant}, {});
    default:
      return Context.getFunctionType(Context.VoidTy, {Mutable}, {});
    }
  }

  void checkPart(const ReducePragma &Pragma, ReducePart Part, CheckedKernel &Checked) const {
    const FunctionDecl *Function = findPart(Pragma, Part);
    if (!Function)
      return;
    Checked.Functions.push_back(Function);
    checkSymbol(*Function);
    if (QualType Result = firstPointee(*Function); Part == OutConverter && !Result.isNull())
      Checked.Result = Result;
    QualType Expected = signatureOf(Part, Checked);
    if (Context.hasSameType(Function->getType(), Expected))
      return;
    diag::report(Context.getDiagnostics(), Function->getLocation(), diag::PartSignature)
        << ReducePartNames[Part] << Function << Expected;
    notePragma(Pragma);
  }

  ASTContext &Context;
};

} // namespace

std::vector<CheckedKernel> checkKernels(ASTContext &Context, ArrayRef<Decl *> Declarations,
                                        const Pragmas &Found) {
  Checker Rules(Context);
  std::vector<CheckedKernel> Kernels;
  auto Keep = [&](std::optional<CheckedKernel> Checked) {
    if (Checked)
      Kernels.push_back(std::move(*Checked));
  };
  for (const Decl *Declaration : Declarations)
    if (const auto *Function = dyn_cast<FunctionDecl>(Declaration))
      if (!Function->isInvalidDecl() && hasMark(*Function, "rcc.kernel"))
        Keep(Rules.checkForeach(*Function));
  for (const ReducePragma &Pragma : Found.Reductions)
    Keep(Rules.checkReduction(Pragma));
  return Kernels;
}

} // namespace rcc
