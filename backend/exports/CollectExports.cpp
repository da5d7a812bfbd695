// CollectExports.cpp: from declarations to export records.
//
// Each record is checked by reading it back as load_module() will, so the compiler accepts exactly
// what R can use. A record that fails stays in the module: C++ can still call it.
#include "backend/exports/CollectExports.h"

#include "backend/exports/Comments.h"
#include "backend/exports/Definitions.h"
#include "backend/exports/Writes.h"
#include "metadata/Types.h"
#include "pragmas/Diagnostics.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace rcc {
namespace {

/// In the order of the choices in diag::NotForR.
enum class Subject : std::uint8_t { Variable, Function, Kernel, Reduction, Type };

bool isExported(const VarDecl &Variable) {
  const VarDecl *Definition = Variable.getDefinition();
  return Variable.isExternallyVisible() &&
         &Variable == (Definition ? Definition : Variable.getActingDefinition());
}

bool isExported(const FunctionDecl &Function) {
  return Function.doesThisDeclarationHaveABody() &&
         Function.getASTContext().GetGVALinkageForFunction(&Function) == GVA_StrongExternal;
}

/// What keeps a declaration from R, other than its type.
std::string obstacleOf(const Decl &Declaration) {
  if (Declaration.hasAttr<AsmLabelAttr>() || Declaration.hasAttr<OverloadableAttr>())
    return "its symbol has another name";
  if (const auto *Variable = dyn_cast<VarDecl>(&Declaration))
    return Variable->getTLSKind() == VarDecl::TLS_None ? "" : "it is thread-local";
  const auto &Function = cast<FunctionDecl>(Declaration);
  if (Function.isVariadic())
    return "it takes a variable number of arguments";
  if (llvm::any_of(Function.parameters(), std::mem_fn(&ParmVarDecl::isKNRPromoted)))
    return "it has no prototype";
  return "";
}

std::string initialValueOf(const VarDecl &Variable) {
  constexpr size_t Longest = 200; // A table's values are in the module already.
  if (!Variable.hasInit())
    return "";
  PrintingPolicy Policy = Variable.getASTContext().getPrintingPolicy();
  Policy.ConstantsAsWritten = true;
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  Variable.getInit()->printPretty(Out, nullptr, Policy, 0, " ", &Variable.getASTContext());
  return Text.size() <= Longest ? Text : Text.substr(0, Text.rfind(' ', Longest)) + " ...";
}

class Collector {
public:
  Collector(ASTContext &Context, ArrayRef<CheckedKernel> Kernels)
      : Context(Context), Kernels(Kernels), Types(Context, Records.Definitions),
        MayHaveBadKernels(Context.getDiagnostics().hasErrorOccurred()) {}

  void addVariable(const VarDecl &Variable) {
    Types.add(Variable.getType());
    Records.Variables.push_back(
        {{Variable.getName().str(), commentOf(Variable), obstacleOf(Variable)},
         spell(Context, Variable.getType()),
         Variable.getType().isConstant(Context),
         initialValueOf(Variable)});
    const ExportedVariable &Record = Records.Variables.back();
    if (Record.IsConst && !Variable.hasInit() && !Variable.hasAttr<AliasAttr>())
      report(Variable.getLocation(), diag::ConstantWithoutValue) << &Variable;
    else
      check(Subject::Variable, Record.Name, Variable.getLocation(), resolve(Records, Record));
  }

  void addFunction(const FunctionDecl &Function) {
    ExportedFunction Record =
        signature(Function.getName(), Function.getReturnType(), Function.parameters());
    if (isForRuntime(Record))
      return Records.Functions.push_back(std::move(Record));
    Record.Comment = commentOf(Function);
    Record.Obstacle = obstacleOf(Function);
    const bool IsInit = Record.Name == InitSymbol;
    if (IsInit && Function.getReturnType()->isVoidType() && Function.param_empty() &&
        Record.Obstacle.empty()) {
      Records.HasInit = true;
      return;
    }
    complete(Record, Function.getReturnType(), Function.parameters());
    if (IsInit && !IsPlainC)
      report(Function.getLocation(), diag::BadInit);
    else
      check(Subject::Function, Record.Name, Function.getLocation(), resolve(Records, Record),
            Function.parameters());
    Records.Functions.push_back(std::move(Record));
  }

  void addKernel(const CheckedKernel &Kernel) {
    const FunctionDecl &Function = *Kernel.Functions[0];
    Records.Kernels.push_back(
        describeKernel(Kernel, Subject::Kernel, Function.getLocation(), commentOf(Function)));
  }

  void addReduction(const CheckedKernel &Kernel, const ReducePragma &Pragma) {
    bool Converts = !Kernel.Shape.Reduction->Parts[OutConverter].empty();
    Records.Reductions.push_back({describeKernel(Kernel, Subject::Reduction, Pragma.Name.Location,
                                                 commentAt(Context, Pragma.Start, Pragma.Start)),
                                  spell(Context, Kernel.AccumulatorType),
                                  Converts ? Kernel.Shape.Name + ConvertSuffix.str() : ""});
  }

  void addType(const Clause &Named) {
    const auto *Declaration = Context.getTranslationUnitDecl()
                                  ->lookup(&Context.Idents.get(Named.Value))
                                  .find_first<TypeDecl>();
    if (!Declaration) {
      report(Named.Location, diag::UnknownExportedType) << Named.Value;
      return;
    }
    QualType Type = Context.getTypeDeclType(Declaration);
    Types.add(Type);
    if (const Definition *Defined = Records.definition(spell(Context, Type)))
      check(Subject::Type, Named.Value, Named.Location, resolve(Records, *Defined));
  }

  void compareStructs(ArrayRef<ForeignTypes> Others) const {
    for (const Definition &Ours : Records.Definitions) {
      const ForeignTypes *Rival = llvm::find_if(
          Others, [&](const ForeignTypes &Other) { return conflicts(Ours, Other.Records); });
      if (Rival != Others.end())
        report(Types.structNamed(Ours.Name)->getLocation(), diag::ConflictingStruct)
            << Ours.Name << Rival->File;
    }
  }

  Exports Records;
  /// It was written for a package, where a helper need not be `static`.
  bool IsPlainC = false;

private:
  DiagnosticBuilder report(SourceLocation Where, diag::ID Which) const {
    return diag::report(Context.getDiagnostics(), Where, Which);
  }

  ExportedFunction signature(StringRef Name, QualType Result, ArrayRef<ParmVarDecl *> Parameters,
                             ArrayRef<Role> Roles = {}) const {
    ExportedFunction Record{{Name.str()}, spell(Context, Result)};
    // The type as written keeps an array parameter's size, as in `double[n]`.
    for (auto [Position, Parameter] : llvm::enumerate(Parameters))
      Record.Parameters.push_back({Parameter->getName().str(),
                                   spell(Context, Parameter->getOriginalType()),
                                   Roles.empty() ? Role::Value : Roles[Position]});
    return Record;
  }

  /// Adds what R needs besides the signature.
  void complete(ExportedFunction &Record, QualType Result, ArrayRef<ParmVarDecl *> Parameters) {
    Types.add(Result);
    for (auto [Described, Parameter] : llvm::zip(Record.Parameters, Parameters)) {
      if (Described.Use == Role::Context)
        continue;
      Types.add(Parameter->getOriginalType());
      Described.IsWritten = mayWriteThrough(*Parameter, Kernels);
    }
    // R passes a copy of a handle's elements, and never takes it back.
    const Resolved Meaning = resolve(Records, Record);
    for (auto [Described, Type] : llvm::zip(Record.Parameters, Meaning.Parameters))
      Described.IsWritten &= Type.isArray();
  }

  ExportedFunction describeKernel(const CheckedKernel &Kernel, Subject What, SourceLocation Where,
                                  std::string Comment) {
    ExportedFunction Record =
        signature(Kernel.Shape.Name, Kernel.Result, Kernel.Parameters, Kernel.Shape.Roles);
    if (MayHaveBadKernels || isForRuntime(Record))
      return Record;
    Record.Comment = std::move(Comment);
    complete(Record, Kernel.Result, Kernel.Parameters);
    check(What, Record.Name, Where, resolve(Records, Record), Kernel.Parameters);
    return Record;
  }

  void check(Subject What, StringRef Name, SourceLocation Where, const Resolved &Outcome,
             ArrayRef<ParmVarDecl *> Parameters = {}) const {
    if (!Outcome.Problem || IsPlainC)
      return;
    const Obstacle &Problem = *Outcome.Problem;
    if (Problem.Parameter)
      Where = Parameters[*Problem.Parameter]->getLocation();
    report(Where, diag::NotForR) << static_cast<int>(What) << Name << Problem.Reason;
    const RecordDecl *Struct = Types.structNamed(Problem.Struct);
    if (!Struct)
      return;
    auto Field = llvm::find_if(
        Struct->fields(), [&](const FieldDecl *Each) { return Each->getName() == Problem.Field; });
    report(Field->getLocation(), diag::OffendingField) << Problem.Struct;
  }

  bool conflicts(const Definition &Ours, const Exports &Other) const {
    const Definition *Theirs = Other.definition(Ours.Name);
    if (!Theirs || Ours.Kind != Definition::Struct)
      return false;
    Resolved Here = resolve(Records, Ours), There = resolve(Other, *Theirs);
    return !Here.Problem && !There.Problem && !Here.Type.hasLayoutOf(There.Type);
  }

  ASTContext &Context;
  ArrayRef<CheckedKernel> Kernels;
  TypeDefiner Types;
  const bool MayHaveBadKernels; ///< Their types would then be reported a second time.
};

} // namespace

bool isPlainC(ASTContext &Context, const Pragmas &Found) {
  return Found.Version.Value.empty() &&
         !Context.getTranslationUnitDecl()->lookup(&Context.Idents.get("SEXP")).empty();
}

Exports collectExports(ASTContext &Context, ArrayRef<Decl *> Declarations,
                       ArrayRef<CheckedKernel> Kernels, const Pragmas &Found,
                       ArrayRef<ForeignTypes> Others) {
  Collector Exported(Context, Kernels);
  Exported.IsPlainC = isPlainC(Context, Found);
  for (const NamedClause &Pragma : Found.Recorded)
    Exported.Records.Pragmas.push_back({Pragma.Name, Pragma.Value});

  llvm::DenseMap<const Decl *, const CheckedKernel *> Foreach;
  for (const CheckedKernel &Kernel : Kernels)
    if (!Kernel.Shape.Reduction)
      Foreach[Kernel.Functions[0]] = &Kernel;
  for (const Decl *Declaration : Declarations) {
    const auto *Variable = dyn_cast<VarDecl>(Declaration);
    const auto *Function = dyn_cast<FunctionDecl>(Declaration);
    const CheckedKernel *Kernel = Foreach.lookup(Declaration);
    if (Declaration->isInvalidDecl())
      continue;
    if (Kernel && Kernel->Shape.IsExported)
      Exported.addKernel(*Kernel);
    else if (!Kernel && Function && isExported(*Function))
      Exported.addFunction(*Function);
    else if (Variable && isExported(*Variable))
      Exported.addVariable(*Variable);
  }
  for (const ReducePragma &Pragma : Found.Reductions)
    for (const CheckedKernel &Kernel : Kernels)
      if (Kernel.Shape.Reduction && Kernel.Shape.IsExported &&
          Kernel.Shape.Name == Pragma.Name.Value)
        Exported.addReduction(Kernel, Pragma);
  for (const Clause &Named : Found.ExportedTypes)
    Exported.addType(Named);
  Exported.compareStructs(Others);
  return std::move(Exported.Records);
}

} // namespace rcc
