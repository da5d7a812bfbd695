// Flatten.cpp: keeps the platform's rules for passing structs and vectors inside Clang.
//
//   point mirror(point p, double k);
//   void mirror.flat(void *result, void *p, double k) { *(point *)result = mirror(*(point *)p, k);
//   }
//
// A struct may travel in registers, in pieces or in memory. Kernel loops and the host call the
// adapter instead, whose parameters are all direct, and it is inlined away in a loop.
#include "backend/Flatten.h"

#include "backend/CheckLaunches.h"
#include "backend/Synthesize.h"
#include "backend/Types.h"
#include "backend/Walk.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace rcc {
namespace {

bool isIndirect(const ASTContext &Context, QualType Type) {
  return !Type->isVoidType() && !isDirect(Context, Type);
}

bool needsAdapter(const FunctionDecl &Function) {
  SmallVector<QualType> Types = {Function.getReturnType()};
  for (const ParmVarDecl *Parameter : Function.parameters())
    Types.push_back(Parameter->getType());
  return !Function.isVariadic() && !Function.hasAttr<OverloadableAttr>() &&
         !Function.isMultiVersion() &&
         llvm::none_of(Types, [](QualType Type) { return Type->isAtomicType(); }) &&
         llvm::any_of(Types,
                      [&](QualType Type) { return isIndirect(Function.getASTContext(), Type); });
}

/// The types in which arguments reach `Function`. An old-style definition has them promoted.
ArrayRef<QualType> passedTypes(const FunctionDecl &Function) {
  const auto *Prototype = Function.getType()->getAs<FunctionProtoType>();
  return Prototype ? Prototype->getParamTypes() : ArrayRef<QualType>();
}

FunctionDecl &createAdapter(FunctionDecl &Function, bool IsExternal) {
  ASTContext &Context = Function.getASTContext();
  Synthesizer Make(Context, Function.getLocation());
  QualType Result = Function.getReturnType().getUnqualifiedType();
  const bool StoresResult = isIndirect(Context, Result);

  // Pointers lose their types, whose array sizes would name the other function's parameters.
  SmallVector<QualType> Types(StoresResult ? 1 : 0, Context.VoidPtrTy);
  for (QualType Type : passedTypes(Function))
    Types.push_back(Type->isPointerType() || isIndirect(Context, Type) ? Context.VoidPtrTy : Type);
  FunctionDecl &Adapter = Make.function(Function.getName() + FlatSuffix,
                                        StoresResult ? Context.VoidTy : Result, Types, IsExternal);
  if (auto *Target = Function.getAttr<TargetAttr>()) // It decides how vectors are passed.
    Adapter.addAttr(Target);

  SmallVector<Expr *> Arguments;
  for (auto [Type, Own] :
       llvm::zip(passedTypes(Function), Adapter.parameters().drop_front(StoresResult ? 1 : 0))) {
    Expr *Given = Make.load(*Own);
    Arguments.push_back(isIndirect(Context, Type) ? Make.load(Make.pointee(Given, Type)) : Given);
  }
  Expr *Call = Make.call(Function, Arguments);
  if (StoresResult)
    Make.define(Adapter,
                {Make.assign(Make.pointee(Make.load(*Adapter.getParamDecl(0)), Result), Call)});
  else
    Make.define(Adapter, {Make.returnWith(Call)});
  return Adapter;
}

void passByAddress(ASTContext &Context, CallExpr &Launch) {
  for (unsigned Position = 1; Position < Launch.getNumArgs(); ++Position)
    if (Expr *Argument = Launch.getArg(Position); isIndirect(Context, Argument->getType())) {
      Synthesizer Make(Context, Argument->getExprLoc());
      Launch.setArg(Position, Make.addressOf(Make.copyOf(Argument)));
    }
}

} // namespace

void flatten(ASTContext &Context, std::vector<Decl *> &Declarations,
             MutableArrayRef<CheckedKernel> Kernels) {
  for (FunctionDecl *Function : definedFunctions(Declarations)) {
    if (!Kernels.empty())
      walk(*Function, {.OnStatement = [&](Stmt &Statement) {
        if (CallExpr *Launch = asLaunch(Statement))
          passByAddress(Context, *Launch);
      }});
    auto Runs = [&](const CheckedKernel &Kernel) { return Kernel.Functions[0] == Function; };
    auto *Kernel = llvm::find_if(Kernels, Runs);
    const bool IsExternal = Context.GetGVALinkageForFunction(Function) == GVA_StrongExternal;
    if ((!IsExternal && Kernel == Kernels.end()) || !needsAdapter(*Function))
      continue;
    FunctionDecl &Adapter = createAdapter(*Function, IsExternal);
    Declarations.push_back(&Adapter);
    if (Kernel != Kernels.end())
      Kernel->Functions.push_back(&Adapter);
  }
}

} // namespace rcc
