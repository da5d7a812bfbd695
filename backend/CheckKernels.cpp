// CheckKernels.cpp: the rules for the signatures of foreach kernels and of a reduction's parts.
//
// A kernel whose parameters break a rule is still returned, so that its launches do not add
// errors about an unknown name.
#include "backend/CheckKernels.h"

#include "backend/Handles.h"
#include "backend/Types.h"
#include "pragmas/Diagnostics.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace rcc {
namespace {

/// The axis that a parameter's name and type stand for, if any.
std::optional<unsigned> axisOf(const ParmVarDecl &Parameter) {
  StringRef Name = Parameter.getName();
  if (isTypedef(Parameter.getType(), "rcc_index") && (Name == "x" || Name == "y" || Name == "z"))
    return Name[0] - 'x';
  return std::nullopt;
}

/// A context can be handed to any function, so one rcc_dim_x() in the file counts for all kernels.
bool mayReadDimensions(const ParmVarDecl &Context) {
  const RecordDecl *State = Context.getType()->getPointeeType()->getAsRecordDecl();
  return State && llvm::any_of(State->fields(), [](const FieldDecl *Field) {
           return Field->getName() == "size" && Field->isReferenced();
         });
}

/// What an array of inputs or outputs can hold.
bool isElement(QualType Type) {
  return Type->isArithmeticType() || Type->isVectorType() || Type->isMatrixType() ||
         Type->isRecordType();
}

bool isPointerFree(QualType Type) {
  QualType Element(Type->getBaseElementTypeUnsafe(), 0);
  const RecordDecl *Record = Element->getAsRecordDecl();
  if (!Record)
    return isElement(Element);
  return Record->getDefinition() && llvm::all_of(Record->fields(), [](const FieldDecl *Field) {
           return !Field->isInvalidDecl() && isPointerFree(Field->getType());
         });
}

/// Whether a host could supply all the uniforms.
bool takesPlainData(const CheckedKernel &Checked) {
  return llvm::all_of(Checked.Parameters, [](const ParmVarDecl *Parameter) {
    QualType Type = Parameter->getType();
    return roleOf(*Parameter) != Role::Uniform ||
           isPointerFree(Type->isPointerType() ? Type->getPointeeType() : Type);
  });
}

DeclContextLookupResult lookup(const ASTContext &Context, StringRef Name) {
  return Context.getTranslationUnitDecl()->lookup(&Context.Idents.get(Name));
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
    if (Checked.Result->isVoidType()) {
      if (!variesByElement(Checked))
        report(Function, diag::KernelDoesNothing);
    } else if (!checkNoHandles(Function, Checked.Result)) {
      return Checked;
    } else if (isElement(Checked.Result)) {
      Checked.Shape.Output = passingOf(Checked.Result);
    } else {
      report(Function, diag::KernelResult) << Checked.Result;
    }
    return Checked;
  }

  std::optional<CheckedKernel> checkReduction(const ReducePragma &Pragma) {
    if (!lookup(Context, Pragma.Name.Value).empty())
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
    checkNoHandles(*Step->getParamDecl(0), State);
    Checked.Shape.IsExported = !Pragma.IsStatic && takesPlainData(Checked);
    Reducer Reduction;
    Reduction.AccumulatorSize = Context.getTypeSizeInChars(State).getQuantity();
    Reduction.AccumulatorAlignment = Context.getTypeAlignInChars(State).getQuantity();
    for (ReducePart Part : {Initializer, Accumulator, Combiner, OutConverter, Halter}) {
      Reduction.Parts.push_back(Pragma.Parts[Part].Value);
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

  bool checkNoHandles(const NamedDecl &About, QualType Type) const {
    if (holdsHandles(Type))
      report(About, diag::HandleInKernel) << Type;
    return !holdsHandles(Type);
  }

  Passing passingOf(QualType Type) const {
    if (Type->isIncompleteType()) // Clang has reported it.
      return {};
    TypeInfo Bits = Context.getTypeInfo(Type);
    return {Bits.Width / CHAR_BIT, Bits.Align / CHAR_BIT, !isDirect(Context, Type)};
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
        Function.isMultiVersion() ||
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
    std::pair<Role, unsigned> Latest(Role::Input, 0);
    for (const ParmVarDecl *Parameter : Parameters) {
      Role Use = roleOf(*Parameter);
      Passing Passed = passingOf(Parameter->getType());
      Passed.Axis = Use == Role::Coordinate ? *axisOf(*Parameter) : 0;
      std::pair Place(Use, Passed.Axis);
      if (Latest.first >= Role::Context && Place <= Latest)
        report(*Parameter, diag::ParameterOrder);
      else
        checkType(*Parameter, Use);
      Latest = std::max(Latest, Place);
      Checked.Shape.Roles.push_back(Use);
      Checked.Shape.Parameters.push_back(Passed);
      Checked.Shape.NeedsGrid |=
          Passed.Axis > 0 || (Use == Role::Context && mayReadDimensions(*Parameter));
    }
    return Checked;
  }

  void checkType(const ParmVarDecl &Parameter, Role Use) const {
    QualType Type = Parameter.getType();
    if (Use == Role::Input && checkNoHandles(Parameter, Type) && !isElement(Type))
      report(Parameter, diag::InputType) << Type;
    else if (Use == Role::Uniform && !isElement(Type) && !Type->isPointerType())
      report(Parameter, diag::UniformType) << Type;
    else if (Parameter.isKNRPromoted())
      report(Parameter, diag::OldStyleParameter);
  }

  const FunctionDecl *findPart(const ReducePragma &Pragma, ReducePart Part) const {
    const Clause &Named = Pragma.Parts[Part];
    if (Named.Value.empty())
      return nullptr;
    const FunctionDecl *Function = partsNamedBy(Context, Pragma)[Part];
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
    if (QualType Result = firstPointee(*Function); Part == OutConverter && !Result.isNull()) {
      Checked.Result = Result;
      checkNoHandles(*Function->getParamDecl(0), Result);
    }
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

Role roleOf(const ParmVarDecl &Parameter) {
  if (hasMark(Parameter, UniformMark))
    return Role::Uniform;
  if (isTypedef(Parameter.getType(), "rcc_context"))
    return Role::Context;
  return axisOf(Parameter) ? Role::Coordinate : Role::Input;
}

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
      if (!Function->isInvalidDecl() && hasMark(*Function, KernelMark))
        Keep(Rules.checkForeach(*Function));
  for (const ReducePragma &Pragma : Found.Reductions)
    Keep(Rules.checkReduction(Pragma));
  return Kernels;
}

SmallVector<FunctionDecl *> partsNamedBy(const ASTContext &Context, const ReducePragma &Pragma) {
  SmallVector<FunctionDecl *> Parts;
  for (const Clause &Part : Pragma.Parts)
    Parts.push_back(Part.Value.empty() ? nullptr
                                       : lookup(Context, Part.Value).find_first<FunctionDecl>());
  return Parts;
}

void markPartsUsed(const ASTContext &Context, const Pragmas &Found) {
  for (const ReducePragma &Pragma : Found.Reductions)
    for (FunctionDecl *Part : partsNamedBy(Context, Pragma))
      if (Part)
        Part->setIsUsed();
}

} // namespace rcc
