#include "backend/Synthesize.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace rcc {

Expr *Synthesizer::cast(Expr *Value, QualType Type, CastKind Kind) const {
  return ImplicitCastExpr::Create(Context, Type, Kind, Value, nullptr, VK_PRValue, {});
}

Expr *Synthesizer::name(VarDecl &Variable) const {
  Variable.setIsUsed();
  return new (Context) DeclRefExpr(Context, &Variable, false, Variable.getType(), VK_LValue, At);
}

Expr *Synthesizer::pointee(Expr *Pointer, QualType Type) const {
  return UnaryOperator::Create(Context, cast(Pointer, Context.getPointerType(Type), CK_BitCast),
                               UO_Deref, Type, VK_LValue, OK_Ordinary, At, false, {});
}

Expr *Synthesizer::copyOf(Expr *Value) const {
  QualType Type = Value->getType();
  return new (Context) CompoundLiteralExpr(At, Context.getTrivialTypeSourceInfo(Type, At), Type,
                                           VK_LValue, Value, /*fileScope=*/false);
}

Expr *Synthesizer::load(Expr *Place) const {
  return cast(Place, Place->getType().getUnqualifiedType(), CK_LValueToRValue);
}

Expr *Synthesizer::addressOf(Expr *Place) const {
  return UnaryOperator::Create(Context, Place, UO_AddrOf, Context.getPointerType(Place->getType()),
                               VK_PRValue, OK_Ordinary, At, false, {});
}

Expr *Synthesizer::addressOf(FunctionDecl &Function) const {
  Function.setIsUsed();
  QualType Type = Function.getType();
  return cast(new (Context) DeclRefExpr(Context, &Function, false, Type, VK_PRValue, At),
              Context.getPointerType(Type), CK_FunctionToPointerDecay);
}

Expr *Synthesizer::index(std::uint64_t Value) const {
  return IntegerLiteral::Create(Context, llvm::APInt(64, Value),
                                Context.getIntTypeForBitwidth(64, /*Signed=*/true), At);
}

Expr *Synthesizer::zero(QualType Type) const { return new (Context) ImplicitValueInitExpr(Type); }

Expr *Synthesizer::assign(Expr *Place, Expr *Value) const {
  return BinaryOperator::Create(Context, Place, Value, BO_Assign,
                                Place->getType().getUnqualifiedType(), VK_PRValue, OK_Ordinary, At,
                                {});
}

Expr *Synthesizer::comma(Expr *First, Expr *Second) const {
  return BinaryOperator::Create(Context, First, Second, BO_Comma, Second->getType(), VK_PRValue,
                                OK_Ordinary, At, {});
}

Expr *Synthesizer::call(FunctionDecl &Callee, ArrayRef<Expr *> Arguments) const {
  SmallVector<Expr *> Converted;
  for (auto [Argument, Parameter] : llvm::zip_equal(Arguments, Callee.parameters()))
    Converted.push_back(Argument->getType()->isPointerType()
                            ? cast(Argument, Parameter->getType().getUnqualifiedType(), CK_BitCast)
                            : Argument);
  return CallExpr::Create(Context, addressOf(Callee), Converted, Callee.getCallResultType(),
                          VK_PRValue, At, {});
}

Stmt *Synthesizer::declare(VarDecl &Variable) const {
  return new (Context) DeclStmt(DeclGroupRef(&Variable), At, At);
}

Stmt *Synthesizer::returnWith(Expr *Value) const {
  return ReturnStmt::Create(Context, At, Value, nullptr);
}

VarDecl &Synthesizer::local(FunctionDecl &Owner, StringRef Name, QualType Type) const {
  return *VarDecl::Create(Context, &Owner, At, At, &Context.Idents.get(Name), Type,
                          Context.getTrivialTypeSourceInfo(Type, At), SC_None);
}

FunctionDecl &Synthesizer::function(const Twine &Name, QualType Result,
                                    ArrayRef<QualType> Parameters, bool IsExternal) const {
  auto *Function = FunctionDecl::Create(
      Context, Context.getTranslationUnitDecl(), At, At, &Context.Idents.get(Name.str()),
      Context.getFunctionType(Result, Parameters, {}), nullptr, IsExternal ? SC_None : SC_Static);
  SmallVector<ParmVarDecl *> Declared;
  for (QualType Type : Parameters) {
    auto *Parameter =
        ParmVarDecl::Create(Context, Function, At, At, nullptr, Type, nullptr, SC_None, nullptr);
    Parameter->setScopeInfo(0, Declared.size());
    Declared.push_back(Parameter);
  }
  Function->setParams(Declared);
  Function->addAttr(NoDebugAttr::CreateImplicit(Context));
  return *Function;
}

void Synthesizer::define(FunctionDecl &Function, ArrayRef<Stmt *> Statements) const {
  const auto *Old = cast_or_null<CompoundStmt>(Function.getBody());
  Function.setBody(Old ? CompoundStmt::Create(Context, Statements,
                                              Old->getStoredFPFeaturesOrDefault(),
                                              Old->getLBracLoc(), Old->getRBracLoc())
                       : CompoundStmt::Create(Context, Statements, {}, At, At));
}

} // namespace rcc
