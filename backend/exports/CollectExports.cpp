#include "backend/exports/CollectExports.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace rcc {
namespace {

std::string spell(ASTContext &Context, QualType Type) {
  return Type.getUnqualifiedType().getAsString(Context.getPrintingPolicy());
}

ExportedFunction describe(ASTContext &Context, StringRef Name, QualType Result,
                          ArrayRef<ParmVarDecl *> Parameters, ArrayRef<Role> Roles = {}) {
  ExportedFunction Function{Name.str(), spell(Context, Result), {}};
  // The type as written keeps an array parameter's size, as in `double[n]`.
  for (auto [Position, Parameter] : llvm::enumerate(Parameters))
    Function.Parameters.push_back({Parameter->getName().str(),
                                   spell(Context, Parameter->getOriginalType()),
                                   Roles.empty() ? Role::Value : Roles[Position]});
  return Function;
}

bool isExported(const VarDecl &Variable) {
  const VarDecl *Definition = Variable.getDefinition();
  return Variable.isExternallyVisible() &&
         &Variable == (Definition ? Definition : Variable.getActingDefinition());
}

} // namespace

Exports collectExports(ASTContext &Context, ArrayRef<Decl *> Declarations,
                       ArrayRef<CheckedKernel> Kernels, const Pragmas &Found,
                       ArrayRef<ForeignTypes> /*Others*/) {
  Exports Records;
  for (const NamedClause &Pragma : Found.Recorded)
    Records.Pragmas.push_back({Pragma.Name, Pragma.Value});

  llvm::SmallPtrSet<const FunctionDecl *, 8> KernelFunctions;
  for (const CheckedKernel &Kernel : Kernels) {
    KernelFunctions.insert(Kernel.Functions[0]);
    if (!Kernel.Shape.IsExported)
      continue;
    ExportedFunction Signature =
        describe(Context, Kernel.Shape.Name, Kernel.Result, Kernel.Parameters, Kernel.Shape.Roles);
    if (const std::optional<Reducer> &Reduction = Kernel.Shape.Reduction)
      Records.Reductions.push_back(
          {Signature, spell(Context, Kernel.AccumulatorType),
           Reduction->Parts[OutConverter].empty() ? "" : Kernel.Shape.Name + ConvertSuffix.str()});
    else
      Records.Kernels.push_back(Signature);
  }

  for (const Decl *Declaration : Declarations) {
    if (const auto *Variable = dyn_cast<VarDecl>(Declaration); Variable && isExported(*Variable))
      Records.Variables.push_back({Variable->getName().str(), spell(Context, Variable->getType()),
                                   Variable->getType().isConstant(Context)});
    const auto *Function = dyn_cast<FunctionDecl>(Declaration);
    if (Function && Function->doesThisDeclarationHaveABody() &&
        Context.GetGVALinkageForFunction(Function) == GVA_StrongExternal &&
        !KernelFunctions.contains(Function))
      Records.Functions.push_back(describe(Context, Function->getName(), Function->getReturnType(),
                                           Function->parameters()));
  }
  return Records;
}

} // namespace rcc
