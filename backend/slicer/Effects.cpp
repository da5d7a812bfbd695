// Effects.cpp: runs one iteration on symbols, through the functions that it calls.
//
//   double *row = m + i * k;
//   for (int j = 0; j < k; j++) scale(&row[j]);      writes m[i * k + j], for j from 0 to k - 1
//
// Each statement is visited once. A variable that a branch or a loop may have changed is forgotten,
// so what is known of a variable holds on every path. A value that is loaded from a fixed place is
// taken to be invariant; the load is an access like any other, so the nest is only sliced if that
// turns out to be true. Whatever is not understood is unknown, or refuses the nest.
#include "backend/slicer/Effects.h"

#include "backend/slicer/Callees.h"

#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace rcc::slicer {
namespace {

constexpr unsigned MostNodes = 40000, MostAccesses = 600, DeepestNode = 500;
constexpr double LibraryCallWork = 32, RecursionWork = 32768;

struct Value {
  Number Integer;
  /// What a pointer points to, or what a struct is a copy of.
  Place Where;

  bool operator==(const Value &) const = default;
};

/// The nest's body, or one call.
struct Frame {
  const FunctionDecl *Function = nullptr;
  std::vector<Value> Arguments;
  std::map<const VarDecl *, Value> Locals;
  std::vector<Value> Results;
  /// The innermost loop or switch.
  const Stmt *Breakable = nullptr;
  /// A jump may have skipped what comes next.
  bool HasJumped = false;
};

class Walker {
public:
  Walker(Nest &Loops, Places &Memory)
      : Loops(Loops), Memory(Memory), Context(Loops.context()), Uses(Loops.Uses), Maths(Loops) {}

  Effects run() {
    Frame Outermost;
    Frames = {&Outermost};
    for (const SlicedLoop &Loop : Loops.Loops) {
      clause(Loop.Start, /*IsRepeated=*/&Loop != &Loops.Loops.front());
      Found.Sizes.merge(clause(Loop.Bound, /*IsRepeated=*/true).value_or(0).symbols());
      clause(Loop.Step, /*IsRepeated=*/true);
      Outermost.Locals[Loop.Counter] = {Maths.counter(Loop)};
    }
    Found.Iteration = {};
    statement(&Loops.body());
    return std::move(Found);
  }

private:
  // ---- State

  Frame &frame() { return *Frames.back(); }
  bool isInCall() const { return Frames.size() > 1; }
  bool isCertain() { return !IsConditional && !frame().HasJumped; }

  void unsupported(const Stmt &What) { Loops.refuse(diag::SliceUnsupported, What.getBeginLoc()); }

  bool mayVisit(const Stmt &Node) {
    if (++Nodes > MostNodes || Found.Accesses.size() > MostAccesses || Depth > DeepestNode)
      Loops.refuse(diag::SliceTooLarge, Node.getBeginLoc());
    return !Loops.Refused;
  }

  bool isPrivate(const VarDecl &Variable) {
    return Variable.hasLocalStorage() &&
           (isInCall() || Loops.Temporaries.contains(&Variable) || Loops.isCounter(&Variable) ||
            Uses.usageIn(&Loops.body()).Declared.contains(&Variable));
  }

  /// The variable that an lvalue is, if the walk follows its value.
  const VarDecl *tracked(const Expr &Lvalue) {
    const VarDecl *Variable = variableOf(&Lvalue);
    return Variable && isPrivate(*Variable) && Uses.isPlain(*Variable) &&
                   Variable->getType()->isScalarType() && !Variable->getType()->isAtomicType()
               ? Variable
               : nullptr;
  }

  void forget(const Stmt *Code) {
    const Usage &Used = Uses.usageIn(Code);
    for (const VarDecl *Variable : Used.Declared)
      frame().Locals.erase(Variable);
    for (const VarDecl *Variable : Used.Modified) {
      Value &Held = frame().Locals[Variable];
      Held = {{}, Used.Replaced.contains(Variable) ? Place() : Held.Where.moved({})};
    }
  }

  /// Visits code that may not run.
  void perhaps(const Stmt *Code, llvm::function_ref<void()> Visit) {
    llvm::SaveAndRestore Conditional(IsConditional, true);
    Visit();
    forget(Code);
  }
  void perhapsStatement(const Stmt *Code) {
    perhaps(Code, [&] { statement(Code); });
  }
  void perhapsValue(const Expr *Code) {
    perhaps(Code, [&] { value(Code); });
  }

  // ---- Memory

  void record(Access New) {
    QualType Type = New.At->getType();
    if (Type.isVolatileQualified() || Type->isAtomicType())
      Loops.refuse(diag::SliceVolatile, New.At->getExprLoc(), {Loops.File.show(*New.At)});
    if (New.Writes && New.Where.Is == Place::Unknown)
      Loops.refuse(diag::SliceUnknownWrite, New.At->getExprLoc(), {Loops.File.show(*New.At)});
    Stores += New.Writes && (New.Where.Is == Place::Shared || !variableOf(New.At));
    const Base *Root = New.Where.Root;
    bool IsConstant = Root && !Root->IsPointer && Root->Variable->getType().isConstant(Context);
    if (New.Where.Is == Place::Private || (IsConstant && !New.Writes))
      return;
    if (New.Folded || llvm::none_of(Found.Accesses, [&](const Access &Old) {
          return !Old.Folded && Old.Writes == New.Writes && Old.Where == New.Where;
        }))
      Found.Accesses.push_back(std::move(New));
  }

  /// The `n` of a parameter `double x[n]`, if that still has the value that it had on entry.
  Number declaredLength(const VarDecl *Pointer) {
    const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(Pointer);
    if (!Parameter || !Uses.isFixed(*Parameter))
      return std::nullopt;
    // Old code writes `x[1]` for an array of any length.
    if (const auto *Array = Context.getAsConstantArrayType(Parameter->getOriginalType()))
      return Array->getZExtSize() > 1 ? Number(Array->getSExtSize()) : std::nullopt;
    const auto *Array = Context.getAsVariableArrayType(Parameter->getOriginalType());
    const Expr *Length = Array ? Array->getSizeExpr() : nullptr;
    if (!Length || Length->HasSideEffects(Context) ||
        !llvm::all_of(Uses.usageIn(Length).Mentioned, [&](const VarDecl *Size) {
          return Size->getType()->isIntegerType() && Uses.isFixed(*Size);
        }))
      return std::nullopt;
    Frame Entry;
    llvm::SaveAndRestore InFunction(Frames, {&Entry});
    return Maths.exact(value(Length).Integer, Length->getType());
  }

  Value load(const Place &Where, const Expr &Lvalue) {
    record({Where, &Lvalue});
    QualType Type = Lvalue.getType();
    if (Type->isRecordType())
      return {{}, Where};
    std::optional<Spelling> Spelt = Memory.spell(Where);
    if (!Spelt)
      return {};
    for (const std::string &Risk : Spelt->ToRead)
      if (isCertain() && Risk != OutOfScope)
        Loops.Terms.accept(Risk);
    if (isCountingType(Context, Type))
      return {Maths.invariant(Spelt->Text, Spelt->ToRead, Type)};
    if (!Type->isPointerType())
      return {};
    const VarDecl *Variable = Where.Path.empty() ? Where.Root->Variable : nullptr;
    return {{}, Memory.pointee(*Spelt, Type->getPointeeType(), Variable, declaredLength(Variable))};
  }

  Place variable(const DeclRefExpr &Mention) {
    const VarDecl *Variable = variableOf(&Mention);
    if (!Variable)
      return {Place::Private};
    if (Variable->getTLSKind() != VarDecl::TLS_None)
      Loops.refuse(diag::SliceThreadLocal, Mention.getLocation(), {Variable->getNameAsString()});
    const VarDecl *Latest = Variable->getMostRecentDecl();
    if (Latest->hasAttr<AliasAttr>() || Latest->hasAttr<AsmLabelAttr>())
      unsupported(Mention);
    if (!isPrivate(*Variable))
      return Memory.variable(*Variable);
    // A struct that is an unchanged copy of a shared one is read from the original.
    const Place &Original = frame().Locals[Variable].Where;
    bool IsCopy = Variable->getType()->isRecordType() && Uses.isFixed(*Variable);
    return IsCopy && Original.Is == Place::Shared ? Original : Place{Place::Private};
  }

  Place holder(const Expr *Whole, bool IsPointer) {
    return IsPointer ? value(Whole).Where : place(Whole);
  }

  Number subscript(const Expr *Index) {
    return Maths.exact(value(Index).Integer, Index->getType());
  }

  Place place(const Expr *Lvalue) {
    Lvalue = Lvalue->IgnoreParens();
    if (!mayVisit(*Lvalue))
      return {};
    if (const auto *Mention = dyn_cast<DeclRefExpr>(Lvalue))
      return variable(*Mention);
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Lvalue)) {
      bool IsPointer = Element->getBase()->getType()->isPointerType();
      Place Whole = holder(Element->getBase(), IsPointer);
      Number Index = subscript(Element->getIdx());
      return IsPointer ? Whole.moved(Index) : Places::part(Whole);
    }
    if (const auto *Member = dyn_cast<MemberExpr>(Lvalue))
      return Memory.field(holder(Member->getBase(), Member->isArrow()),
                          *cast<FieldDecl>(Member->getMemberDecl()));
    if (const auto *Lanes = dyn_cast<ExtVectorElementExpr>(Lvalue))
      return Places::part(holder(Lanes->getBase(), Lanes->isArrow()));
    if (const auto *Cell = dyn_cast<MatrixSubscriptExpr>(Lvalue)) {
      value(Cell->getRowIdx());
      value(Cell->getColumnIdx());
      return Places::part(place(Cell->getBase()));
    }
    if (const auto *Unary = dyn_cast<UnaryOperator>(Lvalue);
        Unary && Unary->getOpcode() == UO_Deref)
      return value(Unary->getSubExpr()).Where;
    if (!Lvalue->isGLValue())
      value(Lvalue);
    else if (isa<UnaryOperator>(Lvalue)) // __real__ or __imag__
      return Places::part(place(cast<UnaryOperator>(Lvalue)->getSubExpr()));
    else if (isa<CompoundLiteralExpr, MaterializeTemporaryExpr>(Lvalue))
      operands(*Lvalue);
    else if (!isa<StringLiteral, PredefinedExpr>(Lvalue))
      unsupported(*Lvalue);
    return {Place::Private};
  }

  // ---- Expressions

  /// The sizes in a type such as `double (*)[n]` are evaluated too.
  void sizes(QualType Type) {
    while (!Type.isNull() && Type->isVariablyModifiedType() && !Type->getAs<TypedefType>()) {
      const ArrayType *Array = Context.getAsArrayType(Type);
      if (const auto *Variable = dyn_cast_or_null<VariableArrayType>(Array))
        perhapsValue(Variable->getSizeExpr());
      if (Type->getAs<TypeOfExprType>())
        return unsupported(*Type->getAs<TypeOfExprType>()->getUnderlyingExpr());
      Type = Array ? Array->getElementType() : Type->getPointeeType();
    }
  }

  void operands(const Expr &Operation) {
    for (const Stmt *Operand : Operation.children())
      perhapsValue(cast_or_null<Expr>(Operand));
  }

  Value recast(const Place &Where, QualType From, QualType To) {
    Qualifiers Ignored;
    QualType Old = Context.getUnqualifiedArrayType(From->getPointeeType(), Ignored);
    QualType New = Context.getUnqualifiedArrayType(To->getPointeeType(), Ignored);
    if (Where.Is != Place::Shared || Context.typesAreCompatible(Old, New))
      return {{}, Where};
    std::optional<Spelling> Spelt = Memory.spell(Where);
    if (!Spelt || !Old->isVoidType() || !New->isBuiltinType() || Where.Path[0].Index != 0)
      return {};
    std::string Text = "((" + New.getCanonicalType().getAsString() + " *)" + Where.Root->Text + ")";
    return {{}, Memory.pointee({Text, {}, Where.Root->Taken}, New)};
  }

  Value convert(const CastExpr &Cast) {
    const Expr *Operand = Cast.getSubExpr();
    QualType From = Operand->getType(), To = Cast.getType();
    if (isa<ExplicitCastExpr>(Cast))
      sizes(To);
    if (Cast.getCastKind() == CK_ArrayToPointerDecay)
      return {{}, Memory.firstElement(place(Operand), To->getPointeeType())};
    Value Converted = value(Operand);
    if (Cast.getCastKind() == CK_LValueToRValue)
      return Converted;
    if (From->isPointerType() && To->isPointerType())
      return recast(Converted.Where, From, To);
    return {Maths.convert(Converted.Integer, From, To)};
  }

  Value calculate(BinaryOperatorKind Operation, const Value &Left, const Value &Right,
                  QualType RightType, QualType Type) {
    bool NeedsExactRight = Type->isPointerType() || BinaryOperator::isShiftOp(Operation);
    Number Amount = NeedsExactRight ? Maths.exact(Right.Integer, RightType) : Right.Integer;
    if (Type->isPointerType())
      return {{}, Left.Where.moved(Amount && Operation == BO_Sub ? -*Amount : Amount)};
    return {Maths.apply(Operation, Left.Integer, Amount, Type, isCertain())};
  }

  /// `Change` makes the new value of an lvalue from its old one.
  Value modify(const Expr &Lvalue, llvm::function_ref<Value(const Value &)> Change) {
    if (const VarDecl *Variable = tracked(Lvalue))
      return frame().Locals[Variable] = Change(frame().Locals[Variable]);
    record({place(&Lvalue), &Lvalue, /*Writes=*/true});
    return {};
  }

  Value adjust(const Expr &Lvalue, BinaryOperatorKind Operation, const Value &Amount,
               QualType AmountType, QualType Working) {
    return modify(Lvalue, [&](const Value &Old) {
      Value Left{Maths.convert(Old.Integer, Lvalue.getType(), Working), Old.Where};
      Value New = calculate(Operation, Left, Amount, AmountType, Working);
      return Value{Maths.convert(New.Integer, Working, Lvalue.getType()), New.Where};
    });
  }

  Value unary(const UnaryOperator &Operation) {
    const Expr &Operand = *Operation.getSubExpr();
    if (Operation.getOpcode() == UO_AddrOf)
      return {{}, place(&Operand)};
    if (Operation.isIncrementDecrementOp()) {
      QualType Type = Operand.getType();
      Value Old = tracked(Operand) ? frame().Locals[tracked(Operand)] : Value();
      Value New = adjust(
          Operand, Operation.isIncrementOp() ? BO_Add : BO_Sub, {1}, Context.IntTy,
          Context.isPromotableIntegerType(Type) ? Context.getPromotedIntegerType(Type) : Type);
      return Operation.isPrefix() ? New : Old;
    }
    Number Given = value(&Operand).Integer;
    if (Given && Operation.getOpcode() == UO_Minus)
      return {-*Given};
    return {Operation.getOpcode() == UO_Plus ? Given : std::nullopt};
  }

  Value binary(const BinaryOperator &Operation) {
    const Expr *Left = Operation.getLHS(), *Right = Operation.getRHS();
    if (const auto *Compound = dyn_cast<CompoundAssignOperator>(&Operation))
      return adjust(*Left, BinaryOperator::getOpForCompoundAssignment(Compound->getOpcode()),
                    value(Right), Right->getType(), Compound->getComputationResultType());
    if (Operation.getOpcode() == BO_Assign)
      return modify(*Left, [Assigned = value(Right)](const Value &) { return Assigned; });
    if (Operation.getOpcode() == BO_Add && Right->getType()->isPointerType())
      std::swap(Left, Right);
    Value First = value(Left);
    if (Operation.isLogicalOp()) {
      perhapsValue(Right);
      return {};
    }
    Value Second = value(Right);
    return Operation.isCommaOp() ? Second
                                 : calculate(Operation.getOpcode(), First, Second, Right->getType(),
                                             Operation.getType());
  }

  Value value(const Expr *Expression) {
    llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    if (!Expression || !mayVisit(*Expression))
      return {};
    const Expr &Bare = *Expression->IgnoreParens();
    if (std::optional<std::int64_t> Constant = constantOf(Context, Bare))
      return {*Constant};
    if (Bare.getType()->isFunctionType() || isa<OpaqueValueExpr>(Bare))
      return {};
    if (const VarDecl *Variable = Bare.isGLValue() ? tracked(Bare) : nullptr)
      return frame().Locals[Variable];
    Current->Operations += !isa<CastExpr, DeclRefExpr>(Bare);
    if (Bare.isGLValue())
      return load(place(&Bare), Bare);
    if (const auto *Cast = dyn_cast<CastExpr>(&Bare))
      return convert(*Cast);
    if (const auto *Unary = dyn_cast<UnaryOperator>(&Bare))
      return unary(*Unary);
    if (const auto *Binary = dyn_cast<BinaryOperator>(&Bare))
      return binary(*Binary);
    if (const auto *Call = dyn_cast<CallExpr>(&Bare))
      return call(*Call);
    other(Bare);
    return {};
  }

  void other(const Expr &Expression) {
    if (const auto *Conditional = dyn_cast<ConditionalOperator>(&Expression)) {
      value(Conditional->getCond());
      perhapsValue(Conditional->getTrueExpr());
      perhapsValue(Conditional->getFalseExpr());
    } else if (const auto *Block = dyn_cast<StmtExpr>(&Expression)) {
      // The value of the last statement is used, so it is not an update.
      llvm::SaveAndRestore HasValue(MayFold, false);
      statement(Block->getSubStmt());
    } else if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(&Expression)) {
      if (Size->isArgumentType())
        sizes(Size->getArgumentType());
      else
        perhaps(Size, [&] { place(Size->getArgumentExpr()); });
    } else if (isa<FloatingLiteral, IntegerLiteral, ImaginaryLiteral, InitListExpr, ConstantExpr,
                   ImplicitValueInitExpr, BinaryConditionalOperator, MemberExpr, OffsetOfExpr,
                   ArraySubscriptExpr, ExtVectorElementExpr, MatrixSubscriptExpr, ShuffleVectorExpr,
                   ConvertVectorExpr, ExprWithCleanups, StringLiteral>(Expression)) {
      operands(Expression);
    } else {
      unsupported(Expression);
    }
  }

  // ---- Calls

  /// Arguments that stand for those of any deeper call of the same function.
  static void generalise(std::vector<Value> &Arguments) {
    for (Value &Argument : Arguments) {
      Argument.Integer.reset();
      for (Step &Along : Argument.Where.Path)
        Along.Index.reset();
    }
  }

  Value enter(const FunctionDecl &Function, std::vector<Value> Arguments) {
    auto IsCall = [&](const Frame *Open) { return Open->Function == &Function; };
    if (llvm::any_of(Frames, IsCall))
      generalise(Arguments);
    if (llvm::any_of(Frames,
                     [&](Frame *Open) { return IsCall(Open) && Open->Arguments == Arguments; })) {
      Current->Operations += RecursionWork;
      return {};
    }
    Frame Callee{&Function, Arguments};
    Callee.HasJumped = frame().HasJumped;
    Frames.push_back(&Callee);
    for (auto [Parameter, Argument] : llvm::zip(Function.parameters(), Arguments)) {
      Callee.Locals[Parameter] = Argument;
      sizes(Parameter->getOriginalType());
    }
    statement(Function.getBody());
    Frames.pop_back();
    return Callee.Results.size() == 1 ? Callee.Results[0] : Value();
  }

  bool takesArguments(const FunctionDecl &Function, const CallExpr &Call) const {
    return llvm::equal(Function.parameters(), Call.arguments(),
                       [&](const ParmVarDecl *Parameter, const Expr *Argument) {
                         return Context.typesAreCompatible(
                             Parameter->getType().getUnqualifiedType(),
                             Argument->getType().getUnqualifiedType());
                       });
  }

  Value call(const CallExpr &Call) {
    if (Call.isEvaluatable(Context))
      return {};
    const auto *Name = dyn_cast<DeclRefExpr>(Call.getCallee()->IgnoreParenImpCasts());
    const auto *Function = Name ? dyn_cast<FunctionDecl>(Name->getDecl()) : nullptr;
    Callee Kind = Function ? classify(*Function) : Callee::Unknown;
    std::vector<Value> Arguments;
    bool AreAllPrivate = true;
    for (const Expr *Argument : Call.arguments()) {
      Arguments.push_back(Kind == Callee::Launch ? Value() : value(Argument));
      if (Argument->getType()->isPointerType())
        AreAllPrivate &= Arguments.back().Where.Is == Place::Private;
    }
    if (Kind == Callee::Defined && takesArguments(*Function->getDefinition(), Call))
      return enter(*Function->getDefinition(), std::move(Arguments));
    Stores += Kind == Callee::Copies;
    if (Kind == Callee::Pure || (Kind == Callee::Copies && AreAllPrivate))
      Current->Operations += Function->getName().starts_with("__builtin_") ? 1 : LibraryCallWork;
    else if (Kind == Callee::Launch)
      Loops.refuse(diag::SliceLaunch, Call.getExprLoc());
    else
      Loops.refuse(Kind == Callee::NeedsR ? diag::SliceCallsR : diag::SliceUnknownCall,
                   Call.getExprLoc(), {Loops.File.show(*Call.getCallee())});
    return {};
  }

  // ---- Statements

  Number clause(const Expr *Clause, bool IsRepeated) {
    std::size_t Before = Found.Accesses.size();
    Number Result = value(Clause).Integer;
    for (const Access &Each : llvm::drop_begin(Found.Accesses, Before))
      if (Each.Writes)
        Loops.refuse(diag::SliceClauseEffect, Clause->getExprLoc());
    if (!IsRepeated)
      Found.Accesses.resize(Before);
    return Result;
  }

  bool fold(const Stmt &Statement) {
    std::optional<Update> Folded =
        MayFold && !isInCall() ? recogniseUpdate(Context, Statement) : std::nullopt;
    if (!Folded || tracked(*Folded->Targets.front()))
      return false;
    // A statement that repeats its target must mean the same place each time, and how often a
    // minimum evaluates its operand depends on the result so far.
    unsigned StoresBefore = Stores;
    const Expr *Target = Folded->Targets.front();
    Place Where = place(Target);
    for (const Expr *Operand : Folded->Operands)
      value(Operand);
    if (Stores != StoresBefore && Folded->Targets.size() > 1)
      Folded.reset();
    Current->Operations += 2;
    record({Where, Target, /*Writes=*/true, Folded});
    return true;
  }

  void declare(const Decl &Declared) {
    if (const auto *Alias = dyn_cast<TypedefNameDecl>(&Declared))
      sizes(Alias->getUnderlyingType());
    const auto *Variable = dyn_cast<VarDecl>(&Declared);
    if (Variable && Variable->isStaticLocal() && !isInCall() &&
        !Variable->getType().isConstant(Context))
      Loops.refuse(diag::SliceStatic, Variable->getLocation(), {Variable->getNameAsString()});
    if (!Variable || !Variable->hasLocalStorage())
      return;
    if (Variable->hasAttr<CleanupAttr>())
      Loops.refuse(diag::SliceUnsupported, Variable->getLocation());
    sizes(Variable->getType());
    frame().Locals[Variable] = value(Variable->getInit());
  }

  /// The value of a serial loop's counter in its body. Its clauses have just been forgotten.
  void count(const ForStmt &Loop, const std::map<const VarDecl *, Value> &OnEntry) {
    const Expr *Test = Loop.getCond() ? Loop.getCond()->IgnoreParens() : nullptr;
    while (isa_and_nonnull<BinaryOperator>(Test) &&
           cast<BinaryOperator>(Test)->getOpcode() == BO_LAnd)
      Test = cast<BinaryOperator>(Test)->getLHS()->IgnoreParens();
    std::variant<CountedLoop, Refusal> Recognised = recogniseLoop(Context, Loop, Test);
    const auto *Counted = std::get_if<CountedLoop>(&Recognised);
    if (!Counted || !OnEntry.contains(Counted->Counter) || !Uses.isPlain(*Counted->Counter) ||
        Uses.usageIn(Loop.getBody()).Modified.contains(Counted->Counter) ||
        !Uses.usageIn(Loop.getCond()).Modified.empty() ||
        Uses.usageIn(Loop.getInc()).Modified.size() > 1)
      return;
    Number Start = OnEntry.at(Counted->Counter).Integer, Bound = value(Counted->Bound).Integer,
           Step;
    perhaps(Counted->Step, [&] { Step = value(Counted->Step).Integer; });
    frame().Locals[Counted->Counter] = {Maths.counter(*Counted, Start, Bound, Step)};
    if (Start && Bound) {
      Current->Distance = (*Bound - *Start) * Counted->Direction;
      Current->Stride = std::abs(static_cast<double>(Counted->Stride.value_or(1)));
      Found.Sizes.merge(Bound->symbols());
    }
  }

  void loop(const Stmt &Loop, const Expr *Test, const Stmt *Body, const Expr *Step) {
    llvm::SaveAndRestore Breakable(frame().Breakable, &Loop);
    llvm::SaveAndRestore Inside(Current, &Current->Loops.emplace_back());
    std::map<const VarDecl *, Value> OnEntry = frame().Locals;
    auto ForgetAll = [&] {
      for (const Stmt *Part : std::initializer_list<const Stmt *>{Test, Body, Step})
        forget(Part);
    };
    ForgetAll();
    if (const auto *For = dyn_cast<ForStmt>(&Loop))
      count(*For, OnEntry);
    if (!isa<DoStmt>(Loop))
      value(Test);
    perhapsStatement(Body);
    perhapsValue(isa<DoStmt>(Loop) ? Test : Step);
    if (isa<DoStmt>(Loop) && constantOf(Context, *Test) == 0)
      Current->Distance = 1;
    ForgetAll();
  }

  void jump(const Stmt &Jump) {
    const auto *Return = dyn_cast<ReturnStmt>(&Jump);
    if (!isInCall() && (Return || (isa<BreakStmt>(Jump) && !frame().Breakable)))
      Loops.refuse(diag::SliceLeaves, Jump.getBeginLoc(), {Return ? "return" : "break"});
    if (Return)
      frame().Results.push_back(value(Return->getRetValue()));
    frame().HasJumped = true;
  }

  void statement(const Stmt *Statement) {
    llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    if (!Statement || !mayVisit(*Statement) || fold(*Statement))
      return;
    if (const auto *Expression = dyn_cast<Expr>(Statement)) {
      value(Expression);
    } else if (const auto *Declarations = dyn_cast<DeclStmt>(Statement)) {
      for (const Decl *Declared : Declarations->decls())
        declare(*Declared);
    } else if (isa<CompoundStmt, NullStmt, AttributedStmt>(Statement)) {
      for (const Stmt *Child : Statement->children())
        statement(Child);
    } else if (const auto *If = dyn_cast<IfStmt>(Statement)) {
      value(If->getCond());
      perhapsStatement(If->getThen());
      perhapsStatement(If->getElse());
    } else if (const auto *For = dyn_cast<ForStmt>(Statement)) {
      statement(For->getInit());
      loop(*For, For->getCond(), For->getBody(), For->getInc());
    } else if (const auto *While = dyn_cast<WhileStmt>(Statement)) {
      loop(*While, While->getCond(), While->getBody(), nullptr);
    } else if (const auto *Do = dyn_cast<DoStmt>(Statement)) {
      loop(*Do, Do->getCond(), Do->getBody(), nullptr);
    } else if (const auto *Switch = dyn_cast<SwitchStmt>(Statement)) {
      value(Switch->getCond());
      llvm::SaveAndRestore Breakable(frame().Breakable, Statement);
      perhapsStatement(Switch->getBody());
    } else if (isa<SwitchCase>(Statement) && isa_and_nonnull<SwitchStmt>(frame().Breakable)) {
      forget(cast<SwitchStmt>(frame().Breakable)->getBody());
      statement(cast<SwitchCase>(Statement)->getSubStmt());
    } else if (isa<BreakStmt, ContinueStmt, ReturnStmt>(Statement)) {
      jump(*Statement);
    } else if (isa<GotoStmt, IndirectGotoStmt, LabelStmt, SwitchCase>(Statement)) {
      Loops.refuse(diag::SliceGoto, Statement->getBeginLoc());
    } else {
      unsupported(*Statement);
    }
  }

  Nest &Loops;
  Places &Memory;
  ASTContext &Context;
  Variables &Uses;
  Arithmetic Maths;
  Effects Found;
  std::vector<Frame *> Frames;
  Work *Current = &Found.Iteration;
  bool IsConditional = false;
  bool MayFold = true;
  unsigned Nodes = 0, Depth = 0;
  /// How many writes there have been, other than to private variables by name.
  unsigned Stores = 0;
};

} // namespace

Effects findEffects(Nest &Loops, Places &Memory) { return Walker(Loops, Memory).run(); }

} // namespace rcc::slicer
