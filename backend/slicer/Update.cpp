// Update.cpp: the many ways to write a sum, a product, a minimum or a maximum.
//
//   s += e      s = e1 + s - e2      m = fmin(e, m)      m = e < m ? e : m      if (m > e) m = e
//
// A form is accepted only if it is associative for the types at hand, rounding aside. So `int s;
// s += 0.5` is not, and nor is the least of some longs when it is kept in an int.
#include "backend/slicer/Update.h"

#include "backend/slicer/CountedLoop.h"
#include "backend/slicer/Variables.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace rcc::slicer {
namespace {

/// An expression whose value is the lesser or the greater of two others.
struct Choice {
  Operator Folds = Operator::Least;
  std::string Picker;
  /// The mentions of each of the two.
  std::array<SmallVector<const Expr *, 2>, 2> Sides;
  /// Those that they are converted to on the way.
  SmallVector<QualType, 4> Types;
};

const Stmt *onlyStatement(const Stmt *Statement) {
  while (isa<CompoundStmt>(Statement) && cast<CompoundStmt>(Statement)->size() == 1)
    Statement = cast<CompoundStmt>(Statement)->body_front();
  return Statement;
}

const Expr *returnedBy(const Stmt *Statement) {
  const auto *Return = Statement ? dyn_cast<ReturnStmt>(onlyStatement(Statement)) : nullptr;
  return Return ? Return->getRetValue() : nullptr;
}

const BinaryOperator *asBinary(const Stmt *Statement) {
  const auto *Expression = dyn_cast<Expr>(Statement);
  return Expression ? dyn_cast<BinaryOperator>(Expression->IgnoreParenImpCasts()) : nullptr;
}

std::optional<Operator> operatorOf(BinaryOperatorKind Kind) {
  switch (Kind) {
  case BO_Add:
  case BO_Sub:
    return Operator::Sum;
  case BO_Mul:
    return Operator::Product;
  case BO_And:
    return Operator::And;
  case BO_Or:
    return Operator::Or;
  case BO_Xor:
    return Operator::Xor;
  default:
    return std::nullopt;
  }
}

std::optional<Operator> operatorOfLibrary(StringRef Name) {
  Name.consume_front("__builtin_");
  return llvm::StringSwitch<std::optional<Operator>>(Name)
      .Cases({"fmin", "fminf", "fminl", "elementwise_min", "rcc_min", "rcc_pmin"}, Operator::Least)
      .Cases({"fmax", "fmaxf", "fmaxl", "elementwise_max", "rcc_max", "rcc_pmax"},
             Operator::Greatest)
      .Default(std::nullopt);
}

class Matcher {
public:
  explicit Matcher(const ASTContext &Context) : Context(Context) {}

  std::optional<Update> match(const Stmt &Statement) {
    bool Matches = false;
    const auto *Expression = dyn_cast<Expr>(&Statement);
    if (const auto *If = dyn_cast<IfStmt>(&Statement))
      Matches = matchIf(*If);
    else if (const BinaryOperator *Assignment = asBinary(&Statement))
      Matches = Assignment->isAssignmentOp() && matchAssignment(*Assignment);
    else if (const auto *Unary =
                 Expression ? dyn_cast<UnaryOperator>(Expression->IgnoreParens()) : nullptr)
      Matches = Unary->isIncrementDecrementOp() && aimAt(Unary->getSubExpr());
    // A _Bool keeps only whether the result is zero.
    if (Matches && Found.type()->isBooleanType())
      Matches = Found.Folds == Operator::And || Found.Folds == Operator::Or;
    return Matches ? std::optional(Found) : std::nullopt;
  }

private:
  bool areSame(const Expr *A, const Expr *B) const {
    llvm::FoldingSetNodeID First, Second;
    A->IgnoreParenImpCasts()->Profile(First, Context, /*Canonical=*/true);
    B->IgnoreParenImpCasts()->Profile(Second, Context, /*Canonical=*/true);
    return First == Second && !A->HasSideEffects(Context, /*IncludePossibleEffects=*/false);
  }

  bool aimAt(const Expr *Target) {
    Target = Target->IgnoreParens();
    Found.Targets = {Target};
    QualType Lane = laneType(Target->getType());
    return !Target->refersToBitField() && !Lane->isEnumeralType() &&
           (Lane->isRealFloatingType() || isCountingType(Context, Lane) ||
            Target->getType()->isBooleanType());
  }

  bool calculatesIn(QualType Type) {
    Found.Bits = std::max(Found.Bits, Context.getTypeSize(Type));
    return laneType(Found.type())->isRealFloatingType() ? laneType(Type)->isRealFloatingType()
                                                        : isCountingType(Context, laneType(Type));
  }

  bool matchAssignment(const BinaryOperator &Assignment) {
    if (!aimAt(Assignment.getLHS()))
      return false;
    if (const auto *Compound = dyn_cast<CompoundAssignOperator>(&Assignment)) {
      std::optional<Operator> Folds =
          operatorOf(BinaryOperator::getOpForCompoundAssignment(Compound->getOpcode()));
      Found.Folds = Folds.value_or(Operator::Sum);
      Found.Operands = {Compound->getRHS()};
      return Folds && calculatesIn(Compound->getComputationResultType());
    }
    if (std::optional<Choice> Picked = choiceOf(Assignment.getRHS()))
      return matchChoice(*Picked);
    const BinaryOperator *Top = asBinary(Assignment.getRHS());
    std::optional<Operator> Folds = Top ? operatorOf(Top->getOpcode()) : std::nullopt;
    Found.Folds = Folds.value_or(Operator::Sum);
    return Folds && matchChain(Top);
  }

  /// Finds the target among the terms of a sum, the factors of a product, and so on.
  bool matchChain(const Expr *Value) {
    if (areSame(Value, Found.Targets.front())) {
      Found.Targets.push_back(Value->IgnoreParenImpCasts());
      return true;
    }
    const BinaryOperator *Link = asBinary(Value);
    if (!Link || operatorOf(Link->getOpcode()) != Found.Folds || !calculatesIn(Link->getType()))
      return false;
    if (matchChain(Link->getLHS()))
      Found.Operands.push_back(Link->getRHS());
    else if (Link->getOpcode() != BO_Sub && matchChain(Link->getRHS()))
      Found.Operands.push_back(Link->getLHS());
    else
      return false;
    return true;
  }

  bool matchIf(const IfStmt &If) {
    const BinaryOperator *Assignment = asBinary(onlyStatement(If.getThen()));
    if (If.getElse() || !Assignment || Assignment->getOpcode() != BO_Assign ||
        !aimAt(Assignment->getLHS()))
      return false;
    std::optional<Choice> Picked =
        choiceOf(If.getCond(), Assignment->getRHS(), Assignment->getLHS());
    return Picked && matchChoice(*Picked);
  }

  bool holds(QualType Wide, QualType Narrow) const {
    return isCountingType(Context, Wide) && isCountingType(Context, Narrow) &&
           rangeOf(Context, Wide).contains(rangeOf(Context, Narrow)) &&
           (Context.getIntWidth(Wide) > Context.getIntWidth(Narrow) ||
            Wide->isSignedIntegerType() == Narrow->isSignedIntegerType());
  }

  /// Whether every conversion on the way to the target keeps the order of values.
  bool keepsOrder(const Choice &Picked, QualType Operand) const {
    QualType Target = Found.type();
    return llvm::all_of(Picked.Types, [&](QualType Type) {
      if (Target->isRealFloatingType())
        return Type->isRealFloatingType() && Context.getFloatingTypeOrder(Type, Target) >= 0;
      return Context.hasSameUnqualifiedType(Type, Target) ||
             (holds(Target, Operand) && holds(Type, Target));
    });
  }

  bool matchChoice(const Choice &Picked) {
    bool IsFirst = areSame(Picked.Sides[0].front(), Found.Targets.front());
    if (!IsFirst && !areSame(Picked.Sides[1].front(), Found.Targets.front()))
      return false;
    for (const Expr *Mention : Picked.Sides[!IsFirst])
      Found.Targets.push_back(Mention->IgnoreParenImpCasts());
    Found.Operands = {Picked.Sides[IsFirst].front()};
    Found.Folds = Picked.Folds;
    Found.Picker = Picked.Picker;
    return keepsOrder(Picked, Found.Operands.front()->IgnoreParenImpCasts()->getType());
  }

  /// `Test ? IfTrue : IfFalse`.
  std::optional<Choice> choiceOf(const Expr *Test, const Expr *IfTrue, const Expr *IfFalse) const {
    const BinaryOperator *Comparison = asBinary(Test);
    if (!IfTrue || !IfFalse || !Comparison || !Comparison->isRelationalOp())
      return std::nullopt;
    const Expr *Left = Comparison->getLHS(), *Right = Comparison->getRHS();
    bool PicksLess = Comparison->getOpcode() == BO_LT || Comparison->getOpcode() == BO_LE;
    if (!areSame(Left, IfTrue)) {
      std::swap(Left, Right);
      PicksLess = !PicksLess;
    }
    if (!areSame(Left, IfTrue) || !areSame(Right, IfFalse))
      return std::nullopt;
    return Choice{PicksLess ? Operator::Least : Operator::Greatest,
                  "",
                  {{{Left, IfTrue}, {Right, IfFalse}}},
                  {Left->getType()}};
  }

  std::optional<Choice> choiceOf(const Expr *Value) const {
    Value = Value->IgnoreParenImpCasts();
    if (const auto *Conditional = dyn_cast<ConditionalOperator>(Value))
      return choiceOf(Conditional->getCond(), Conditional->getTrueExpr(),
                      Conditional->getFalseExpr());
    if (const auto *Block = dyn_cast<StmtExpr>(Value))
      return choiceOfBlock(*Block->getSubStmt());
    const auto *Call = dyn_cast<CallExpr>(Value);
    return Call && Call->getDirectCallee() && Call->getNumArgs() == 2 ? choiceOfCall(*Call)
                                                                      : std::nullopt;
  }

  /// One `return a < b ? a : b`, or an `if` and two returns.
  std::optional<Choice> choiceOfBody(const CompoundStmt &Body) const {
    if (const auto *Returned = returnedBy(&Body))
      return isa<ConditionalOperator>(Returned->IgnoreParenImpCasts()) ? choiceOf(Returned)
                                                                       : std::nullopt;
    const auto *If = Body.body_empty() ? nullptr : dyn_cast<IfStmt>(Body.body_front());
    if (!If || Body.size() != (If->getElse() ? 1 : 2))
      return std::nullopt;
    return choiceOf(If->getCond(), returnedBy(If->getThen()),
                    returnedBy(If->getElse() ? If->getElse() : Body.body_back()));
  }

  std::optional<Choice> choiceOfCall(const CallExpr &Call) const {
    const FunctionDecl *Callee = Call.getDirectCallee(), *Definition = Callee->getDefinition();
    Choice Picked{{}, "", {{{Call.getArg(0)}, {Call.getArg(1)}}}, {Call.getType()}};
    if (std::optional<Operator> Folds = operatorOfLibrary(Callee->getName());
        Folds && (!Definition || Callee->getName().starts_with("rcc_"))) {
      Picked.Folds = *Folds;
      Picked.Picker = Callee->getName();
      return Picked;
    }
    if (!Definition || Definition->isWeak() || Definition->getNumParams() != 2)
      return std::nullopt;
    std::optional<Choice> Inside = choiceOfBody(*cast<CompoundStmt>(Definition->getBody()));
    if (!Inside)
      return std::nullopt;
    for (const ParmVarDecl *Parameter : Definition->parameters())
      if (!Context.hasSameUnqualifiedType(Parameter->getType(), Call.getType()) ||
          llvm::none_of(Inside->Sides,
                        [&](const auto &Side) { return variableOf(Side.front()) == Parameter; }))
        return std::nullopt;
    Picked.Folds = Inside->Folds;
    return Picked;
  }

  /// `({ __auto_type a = ..., b = ...; a < b ? a : b; })`, as macros are written so that they
  /// evaluate their arguments once. rcc_minimum() also tests `| (a != a)`.
  std::optional<Choice> choiceOfBlock(const CompoundStmt &Block) const {
    const auto *Last = Block.body_empty() ? nullptr : dyn_cast<Expr>(Block.body_back());
    const auto *Pick = Last ? dyn_cast<ConditionalOperator>(Last->IgnoreParenImpCasts()) : nullptr;
    if (!Pick)
      return std::nullopt;
    const BinaryOperator *Either = asBinary(Pick->getCond());
    const BinaryOperator *IsNaN =
        Either && Either->getOpcode() == BO_Or ? asBinary(Either->getRHS()) : nullptr;
    bool KeepsNaN = IsNaN && IsNaN->getOpcode() == BO_NE &&
                    areSame(IsNaN->getLHS(), Pick->getTrueExpr()) &&
                    areSame(IsNaN->getRHS(), Pick->getTrueExpr());
    std::optional<Choice> Picked = choiceOf(KeepsNaN ? Either->getLHS() : Pick->getCond(),
                                            Pick->getTrueExpr(), Pick->getFalseExpr());
    if (!Picked || !replaceLocals(Block, *Picked))
      return std::nullopt;
    if (KeepsNaN)
      Picked->Picker = Picked->Folds == Operator::Least ? "rcc_minimum" : "rcc_maximum";
    return Picked;
  }

  /// Replaces the variables of a block by their initial values. False if the block does more.
  bool replaceLocals(const CompoundStmt &Block, Choice &Picked) const {
    VariableSet Unused;
    for (const Stmt *Statement : llvm::drop_end(Block.body())) {
      if (!isa<DeclStmt>(Statement))
        return false;
      for (const Decl *Declared : cast<DeclStmt>(Statement)->decls()) {
        const auto *Local = dyn_cast<VarDecl>(Declared);
        if (!Local || !Local->hasInit() || !Local->hasLocalStorage())
          return false;
        Unused.insert(Local);
      }
    }
    for (auto &Side : Picked.Sides) {
      if (!Unused.contains(variableOf(Side.front())))
        return false;
      for (const VarDecl *Local = nullptr; Unused.remove(Local = variableOf(Side.front()));) {
        Side = {Local->getInit()};
        if (!Context.hasSameUnqualifiedType(Local->getType(), Side[0]->IgnoreImpCasts()->getType()))
          Picked.Types.push_back(Local->getType());
      }
    }
    return Unused.empty();
  }

  const ASTContext &Context;
  Update Found;
};

} // namespace

QualType laneType(QualType Type) {
  const auto *Vector = Type->getAs<VectorType>();
  return Vector ? Vector->getElementType() : Type;
}

std::optional<Update> recogniseUpdate(const ASTContext &Context, const Stmt &Statement) {
  return Matcher(Context).match(Statement);
}

} // namespace rcc::slicer
