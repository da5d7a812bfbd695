// CountReferences.cpp: makes every variable own a reference to each handle inside it.
//
//   rcc_doubles v;        rcc_doubles v __attribute__((cleanup(release))) = 0;
//   v = w;                next = *retain(&(rcc_doubles){w}), *release(&v) = next;
//   use(make());          use((next = make(), *release(&held) = next));
//
// An expression is rewritten for one of two uses. An owned value carries a reference, which an
// initializer, an assignment or a `return` takes over. A borrowed value carries none, and some
// variable keeps it alive: for a call's result, that is a hidden one that lasts until the function
// returns or the call is made again. Clang runs the cleanups on every way out of a scope.
#include "backend/CountReferences.h"

#include "backend/Handles.h"
#include "backend/Synthesize.h"
#include "backend/Types.h"
#include "backend/Walk.h"
#include "metadata/Exports.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace rcc {
namespace {

/// For each counted type, an `rcc_action` that retains its handles and one that releases them.
class Actions {
public:
  Actions(ASTContext &Context, std::vector<Decl *> &Declarations)
      : Context(Context), Declarations(Declarations) {}

  FunctionDecl &retain(QualType Type) { return find("rcc_retain_at", Type); }
  FunctionDecl &release(QualType Type) { return find("rcc_release_at", Type); }

private:
  FunctionDecl &find(StringRef OnHandle, QualType Type) {
    if (isHandle(Type))
      return runtimeFunction(Context, OnHandle);
    std::pair Key(OnHandle, Type.getCanonicalType().getTypePtr());
    if (FunctionDecl *Known = Made.lookup(Key))
      return *Known;
    FunctionDecl &Action = create(OnHandle, Type);
    Made[Key] = &Action;
    return Action;
  }

  FunctionDecl &create(StringRef OnHandle, QualType Type) {
    FunctionDecl &ActOnMembers = runtimeFunction(Context, "rcc_act_on_members");
    Synthesizer Make(Context, ActOnMembers.getLocation());
    FunctionDecl &Action = Make.function(OnHandle + "." + Twine(Declarations.size()),
                                         Context.VoidPtrTy, {Context.VoidPtrTy}, false);
    Declarations.push_back(&Action);
    VarDecl &Object = *Action.getParamDecl(0);

    SmallVector<Stmt *> Body;
    auto ActOn = [&](QualType Member, std::uint64_t OffsetInBits) {
      const ConstantArrayType *Array = Context.getAsConstantArrayType(Member);
      QualType Element = Context.getBaseElementType(Member);
      Body.push_back(Make.call(ActOnMembers,
                               {Make.addressOf(find(OnHandle, Element)), Make.load(Object),
                                Make.index(OffsetInBits / Context.getCharWidth()),
                                Make.index(Array ? Context.getConstantArrayElementCount(Array) : 1),
                                Make.index(Context.getTypeSizeInChars(Element).getQuantity())}));
    };
    if (Type->isArrayType())
      ActOn(Type, 0);
    else
      for (const FieldDecl *Field : Type->getAsRecordDecl()->fields())
        if (holdsHandles(Field->getType()))
          ActOn(Field->getType(), Context.getFieldOffset(Field));
    Body.push_back(Make.returnWith(Make.load(Object)));
    Make.define(Action, Body);
    return Action;
  }

  ASTContext &Context;
  std::vector<Decl *> &Declarations;
  llvm::DenseMap<std::pair<StringRef, const Type *>, FunctionDecl *> Made;
};

bool isCounted(const Stmt *Statement) {
  const auto *Value = dyn_cast_or_null<Expr>(Statement);
  return Value && holdsHandles(Value->getType());
}

/// The automatic variable that `Place` is, or is a member of.
const VarDecl *localOf(const Expr *Place) {
  const auto *Name = Place ? dyn_cast<DeclRefExpr>(&wholeObject(*Place)) : nullptr;
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return Variable && Variable->hasLocalStorage() ? Variable : nullptr;
}

/// Whether evaluating `Value` yields a reference, wanted or not.
bool isFresh(const Expr &Value) {
  const auto *Call = dyn_cast<CallExpr>(&Value);
  return isCounted(&Value) && (Call ? !Call->getBuiltinCallee() : isa<StmtExpr>(Value));
}

bool isNull(const Expr &Value) {
  const auto *Cast = dyn_cast<CastExpr>(&Value);
  return isa<ImplicitValueInitExpr>(Value) || (Cast && Cast->getCastKind() == CK_NullToPointer);
}

/// Whether the handles of `Part` become those of `Whole`, as an arm's do of a conditional.
bool passesOn(const Expr &Whole, const Stmt *Part) {
  if (!isCounted(Part))
    return false;
  if (const auto *Conditional = dyn_cast<ConditionalOperator>(&Whole))
    return Part != Conditional->getCond();
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Whole))
    return Binary->isCommaOp() && Part == Binary->getRHS();
  const auto *Value = cast<Expr>(Part);
  if (isa<CastExpr>(Whole))
    return Value->isPRValue() || isa<CompoundLiteralExpr>(Value);
  return isa<ParenExpr, InitListExpr, CompoundLiteralExpr>(Whole);
}

class FunctionRewriter {
public:
  FunctionRewriter(FunctionDecl &Function, Actions &Helpers)
      : Function(Function), Context(Function.getASTContext()), Helpers(Helpers) {}

  /// Adds the function's counted static variables to `Statics`.
  void run(llvm::SetVector<VarDecl *> &Statics) {
    if (!survey(Statics))
      return;
    for (ParmVarDecl *Parameter : Function.parameters())
      if (holdsHandles(Parameter->getType()) &&
          (Addressed.contains(Parameter) || Assigned.contains(Parameter)))
        shadow(*Parameter);
    for (Expr *Size : Sizes)
      rewrite(Size, Borrowed);
    auto *Body = cast<CompoundStmt>(rewrite(Function.getBody(), Borrowed));

    Synthesizer Make(Context, Body->getRBracLoc());
    SmallVector<Stmt *> Statements;
    for (VarDecl *Variable : Hidden)
      Statements.push_back(Make.declare(*Variable));
    llvm::append_range(Statements, Body->body());
    if (holdsHandles(Function.getReturnType())) // The caller releases even a result it ignores.
      Statements.push_back(Make.returnWith(Make.zero(Function.getReturnType())));
    Make.define(Function, Statements);
  }

private:
  enum Use : std::uint8_t { Borrowed, Owned };

  /// False if the function has nothing to count.
  bool survey(llvm::SetVector<VarDecl *> &Statics) {
    bool Counts = holdsHandles(Function.getReturnType());
    bool IsInBody = false; // The parameters' types come first, before any hidden variable exists.
    auto OnStatement = [&](Stmt &Statement) {
      IsInBody |= &Statement == Function.getBody();
      Addressed.insert(localOf(addressedBy(Statement)));
      Assigned.insert(localOf(assignedBy(Statement)));
      if (!IsInBody || !isCounted(&Statement))
        return;
      Counts = true;
      if (auto *Name = dyn_cast<DeclRefExpr>(&Statement))
        Names.push_back(Name);
    };
    auto OnDeclaration = [&](Decl &Declaration) {
      auto *Variable = dyn_cast<VarDecl>(&Declaration);
      if (!Variable || !holdsHandles(Variable->getType()))
        return;
      Counts = true;
      if (Variable->isStaticLocal())
        Statics.insert(Variable);
    };
    auto OnArraySize = [&](Expr &Size) {
      if (IsInBody)
        Sizes.push_back(&Size);
    };
    walk(Function, {OnStatement, OnDeclaration, OnArraySize});
    return Counts;
  }

  /// A parameter is borrowed, so a function that changes one works on a local copy.
  void shadow(ParmVarDecl &Parameter) {
    Synthesizer Make(Context, Parameter.getLocation());
    VarDecl &Copy = Make.local(Function, Parameter.getName(), Parameter.getType());
    for (DeclRefExpr *Name : Names)
      if (Name->getDecl() == &Parameter)
        Name->setDecl(&Copy);
    if (Addressed.contains(&Parameter))
      Addressed.insert(&Copy);
    makeOwner(Copy, retain(Make.load(Parameter)));
    Hidden.push_back(&Copy);
  }

  void makeOwner(VarDecl &Variable, Expr *OwnedValue) {
    QualType Type = Variable.getType();
    Variable.setInit(OwnedValue ? OwnedValue : Synthesizer(Context, {}).zero(Type));
    Variable.setNRVOVariable(false); // A returned variable is copied, retained and then released.
    Variable.addAttr(
        CleanupAttr::CreateImplicit(Context, &Helpers.release(Type), Variable.getLocation()));
  }

  VarDecl &hide(StringRef Name, const Expr &Like) {
    VarDecl &Variable = Synthesizer(Context, Like.getExprLoc())
                            .local(Function, Name, Like.getType().getUnqualifiedType());
    Variable.addAttr(NoDebugAttr::CreateImplicit(Context));
    return *Hidden.emplace_back(&Variable);
  }

  /// Calls `Action` on `Place`, and is `Place` again.
  Expr *after(FunctionDecl &Action, Expr *Place) const {
    Synthesizer Make(Context, Place->getExprLoc());
    return Make.pointee(Make.call(Action, {Make.addressOf(Place)}), Place->getType());
  }

  Expr *retain(Expr *Value) {
    Synthesizer Make(Context, Value->getExprLoc());
    return Make.load(after(Helpers.retain(Value->getType()), Make.copyOf(Value)));
  }

  /// The new value comes first, since the old one may be all that keeps it alive.
  Expr *replace(Expr *Place, Expr *OwnedValue) {
    Synthesizer Make(Context, Place->getExprLoc());
    VarDecl &Next = hide("next", *Place);
    return Make.comma(
        Make.assign(Make.name(Next), OwnedValue),
        Make.assign(after(Helpers.release(Place->getType()), Place), Make.load(Next)));
  }

  Expr *hold(Expr *OwnedValue) {
    VarDecl &Holder = hide("held", *OwnedValue);
    makeOwner(Holder, nullptr);
    return replace(Synthesizer(Context, OwnedValue->getExprLoc()).name(Holder), OwnedValue);
  }

  /// Whether nothing that a callee does can free `Argument`.
  bool outlivesCall(const Expr &Argument) const {
    const VarDecl *Variable = localOf(Argument.IgnoreParenImpCasts());
    return isNull(Argument) || (Variable && !Addressed.contains(Variable));
  }

  /// A range in an initializer, `[0 ... 9] = v`, repeats one node. It is rewritten once.
  Stmt *rewrite(Stmt *Statement, Use Wanted) {
    if (!Statement)
      return nullptr;
    if (Stmt *Known = Rewritten.lookup(Statement))
      return Known;
    Stmt *Result =
        Wanted == Owned && isCounted(Statement) ? own(*cast<Expr>(Statement)) : borrow(*Statement);
    return Rewritten[Statement] = Result;
  }

  Expr *rewrite(Expr *Value, Use Wanted) {
    return cast_or_null<Expr>(rewrite(static_cast<Stmt *>(Value), Wanted));
  }

  Expr *own(Expr &Value) {
    auto PassesOn = [&](const Stmt *Part) { return passesOn(Value, Part); };
    if (isFresh(Value))
      rewriteParts(Value);
    else if (isa<InitListExpr>(Value) || llvm::any_of(Value.children(), PassesOn))
      for (Stmt *&Part : Value.children())
        Part = rewrite(Part, PassesOn(Part) ? Owned : Borrowed);
    else if (!isNull(Value))
      return retain(cast<Expr>(borrow(Value)));
    return &Value;
  }

  Stmt *borrow(Stmt &Statement) {
    if (auto *Value = dyn_cast<Expr>(&Statement); Value && isFresh(*Value))
      return hold(own(*Value));
    if (isCounted(assignedBy(Statement))) {
      auto &Assignment = cast<BinaryOperator>(Statement);
      return replace(rewrite(Assignment.getLHS(), Borrowed), rewrite(Assignment.getRHS(), Owned));
    }
    rewriteParts(Statement);
    return &Statement;
  }

  void rewriteParts(Stmt &Statement) {
    if (auto *Declarations = dyn_cast<DeclStmt>(&Statement))
      return rewriteVariables(*Declarations);
    if (auto *Call = dyn_cast<CallExpr>(&Statement); Call && !Call->getBuiltinCallee())
      return rewriteCall(*Call);
    if (auto *Block = dyn_cast<StmtExpr>(&Statement); isCounted(Block))
      return rewriteValueOf(*Block->getSubStmt());
    for (Stmt *&Part : Statement.children())
      Part = rewrite(Part, isa<ReturnStmt>(Statement) ? Owned : Borrowed);
  }

  void rewriteVariables(DeclStmt &Declarations) {
    for (Decl *Declaration : Declarations.decls()) {
      auto *Variable = dyn_cast<VarDecl>(Declaration);
      if (!Variable || !Variable->hasLocalStorage())
        continue;
      Expr *Value = rewrite(Variable->getInit(), Owned);
      if (holdsHandles(Variable->getType()))
        makeOwner(*Variable, Value);
      else if (Value)
        Variable->setInit(Value);
    }
  }

  void rewriteCall(CallExpr &Call) {
    Call.setCallee(rewrite(Call.getCallee(), Borrowed));
    for (unsigned Position = 0; Position < Call.getNumArgs(); ++Position) {
      Expr *Argument = Call.getArg(Position);
      Call.setArg(Position, isCounted(Argument) && !outlivesCall(*Argument)
                                ? hold(rewrite(Argument, Owned))
                                : rewrite(Argument, Borrowed));
    }
  }

  /// The value of a statement expression must outlive the variables declared in it. It is the
  /// last statement, which may have labels.
  void rewriteValueOf(Stmt &Block) {
    Stmt *Last = nullptr;
    for (Stmt *Part : Block.children())
      Last = isa<NullStmt>(Part) ? Last : Part;
    for (Stmt *&Part : Block.children())
      if (Part == Last && !isa<Expr>(Part))
        rewriteValueOf(*Part);
      else
        Part = rewrite(Part, Part == Last ? Owned : Borrowed);
  }

  FunctionDecl &Function;
  ASTContext &Context;
  Actions &Helpers;
  llvm::SmallPtrSet<const VarDecl *, 8> Addressed, Assigned;
  SmallVector<DeclRefExpr *> Names; ///< Of counted variables, in the body.
  SmallVector<Expr *> Sizes;        ///< Of the arrays in the body's types.
  SmallVector<VarDecl *> Hidden;
  llvm::DenseMap<const Stmt *, Stmt *> Rewritten;
};

FunctionDecl &createFinalizer(ASTContext &Context, ArrayRef<VarDecl *> Statics, Actions &Helpers) {
  Synthesizer Make(Context, Statics.front()->getLocation());
  SmallVector<Stmt *> Body;
  for (VarDecl *Variable : Statics)
    if (!Variable->getType().isConstant(Context)) // A constant can only hold nulls.
      Body.push_back(
          Make.call(Helpers.release(Variable->getType()), {Make.addressOf(Make.name(*Variable))}));
  FunctionDecl &Finalizer = Make.function(FinalizeSymbol, Context.VoidTy, {}, /*IsExternal=*/true);
  Make.define(Finalizer, Body);
  return Finalizer;
}

} // namespace

void countReferences(ASTContext &Context, std::vector<Decl *> &Declarations) {
  llvm::SetVector<VarDecl *> Statics;
  for (Decl *Declaration : Declarations)
    if (auto *Variable = dyn_cast<VarDecl>(Declaration);
        Variable && holdsHandles(Variable->getType()))
      if (VarDecl *Definition = Variable->getDefinition() ? Variable->getDefinition()
                                                          : Variable->getActingDefinition())
        Statics.insert(Definition);

  Actions Helpers(Context, Declarations);
  for (FunctionDecl *Function : definedFunctions(Declarations))
    FunctionRewriter(*Function, Helpers).run(Statics);
  if (!Statics.empty())
    Declarations.push_back(&createFinalizer(Context, Statics.getArrayRef(), Helpers));
}

} // namespace rcc
