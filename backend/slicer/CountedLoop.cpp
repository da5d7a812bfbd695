// CountedLoop.cpp: reads the three clauses of a `for`.
//
//   for (int i = n - 1; 0 <= i; i = i - 2)      start n - 1, bound 0 included, stride -2
//
// The step names the counter, because it is the one clause that cannot be left out.
#include "backend/slicer/CountedLoop.h"

#include "backend/slicer/Variables.h"

#include "clang/AST/ASTContext.h"

using namespace clang;

namespace rcc::slicer {
namespace {

/// Reads `i = i + c`, `i = c + i` or `i = i - c`, given the right-hand side.
bool readSum(const Expr &Value, CountedLoop &Loop) {
  const auto *Sum = dyn_cast<BinaryOperator>(Value.IgnoreParenImpCasts());
  if (!Sum || !Sum->isAdditiveOp())
    return false;
  Loop.Subtracts = Sum->getOpcode() == BO_Sub;
  if (variableOf(Sum->getLHS()) == Loop.Counter)
    Loop.Step = Sum->getRHS();
  else if (variableOf(Sum->getRHS()) == Loop.Counter && !Loop.Subtracts)
    Loop.Step = Sum->getLHS();
  return Loop.Step != nullptr;
}

bool readStep(const Expr *Clause, CountedLoop &Loop) {
  Clause = Clause ? Clause->IgnoreParens() : nullptr;
  if (const auto *Unary = dyn_cast_or_null<UnaryOperator>(Clause)) {
    Loop.Counter = variableOf(Unary->getSubExpr());
    Loop.Subtracts = Unary->isDecrementOp();
    return Loop.Counter && Unary->isIncrementDecrementOp();
  }
  const auto *Binary = dyn_cast_or_null<BinaryOperator>(Clause);
  if (!Binary || !(Loop.Counter = variableOf(Binary->getLHS())))
    return false;
  if (Binary->getOpcode() == BO_Assign)
    return readSum(*Binary->getRHS(), Loop);
  Loop.Step = Binary->getRHS();
  Loop.Subtracts = Binary->getOpcode() == BO_SubAssign;
  return Loop.Subtracts || Binary->getOpcode() == BO_AddAssign;
}

bool readTest(const Expr *Clause, CountedLoop &Loop) {
  const auto *Test = Clause ? dyn_cast<BinaryOperator>(Clause->IgnoreParens()) : nullptr;
  if (!Test || (!Test->isRelationalOp() && Test->getOpcode() != BO_NE))
    return false;
  bool IsOnLeft = variableOf(Test->getLHS()) == Loop.Counter;
  Loop.Bound = IsOnLeft ? Test->getRHS() : Test->getLHS();
  Loop.Comparison =
      IsOnLeft ? Test->getOpcode() : BinaryOperator::reverseComparisonOp(Test->getOpcode());
  return IsOnLeft || variableOf(Test->getRHS()) == Loop.Counter;
}

const Expr *readStart(const Stmt *Clause, const VarDecl *Counter) {
  if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(Clause))
    return Declaration->isSingleDecl() && Declaration->getSingleDecl() == Counter
               ? Counter->getInit()
               : nullptr;
  const auto *Assignment = dyn_cast_or_null<BinaryOperator>(Clause);
  bool SetsCounter = Assignment && Assignment->getOpcode() == BO_Assign &&
                     variableOf(Assignment->getLHS()) == Counter;
  return SetsCounter ? Assignment->getRHS() : nullptr;
}

/// False if the counter does not head for its bound, or might step over it.
bool findDirection(CountedLoop &Loop) {
  if (Loop.Comparison == BO_NE) {
    Loop.Direction = Loop.Stride == -1 ? -1 : 1;
    return Loop.Stride == Loop.Direction;
  }
  Loop.Direction = Loop.Comparison == BO_LT || Loop.Comparison == BO_LE ? 1 : -1;
  return !Loop.Stride || (Loop.Direction > 0 ? *Loop.Stride > 0 : *Loop.Stride < 0);
}

} // namespace

bool isCountingType(const ASTContext &Context, QualType Type) {
  return Type->isIntegerType() && !Type->isBooleanType() && !Type->isBitIntType() &&
         Context.getTypeSize(Type) <= 64;
}

Range rangeOf(const ASTContext &Context, QualType Type) {
  unsigned Bits = Context.getIntWidth(Type);
  if (Type->isSignedIntegerOrEnumerationType())
    return {llvm::minIntN(Bits), llvm::maxIntN(Bits)};
  return {0, static_cast<std::int64_t>(llvm::maxUIntN(std::min(Bits, 63U)))};
}

std::optional<std::int64_t> constantOf(const ASTContext &Context, const Expr &Expression) {
  Expr::EvalResult Result;
  if (!isCountingType(Context, Expression.getType()) || !Expression.EvaluateAsInt(Result, Context))
    return std::nullopt;
  return Result.Val.getInt().extOrTrunc(64).getSExtValue();
}

std::variant<CountedLoop, Refusal> recogniseLoop(const ASTContext &Context, const ForStmt &Loop,
                                                 const Expr *Test) {
  auto At = [&](const Expr *Clause) { return Clause ? Clause->getExprLoc() : Loop.getForLoc(); };
  CountedLoop Found{&Loop};
  if (!readStep(Loop.getInc(), Found))
    return Refusal{diag::SliceNoStep, At(Loop.getInc())};
  std::string Name = Found.Counter->getNameAsString();
  if (!readTest(Test, Found))
    return Refusal{diag::SliceNoBound, At(Test), {Name}};
  if (!isCountingType(Context, Found.Counter->getType()) ||
      !isCountingType(Context, Found.Bound->getType()) ||
      (Found.Step && !isCountingType(Context, Found.Step->getType())))
    return Refusal{diag::SliceNotInteger, At(Test), {Name}};

  // The implicit conversion of the step changes nothing modulo the counter's size.
  Found.Step = Found.Step ? Found.Step->IgnoreParenImpCasts() : nullptr;
  Found.Stride = Found.Step ? constantOf(Context, *Found.Step) : 1;
  if (Found.Stride && Found.Subtracts)
    Found.Stride = (-Polynomial(*Found.Stride)).constant();
  if (!findDirection(Found))
    return Refusal{diag::SliceDirection, At(Loop.getInc()), {Name}};

  Range Own = rangeOf(Context, Found.Counter->getType());
  Range Compared = rangeOf(Context, Found.Bound->getType());
  Found.Limits = {std::max(Own.Low, Compared.Low), std::min(Own.High, Compared.High)};
  Found.Start = readStart(Loop.getInit(), Found.Counter);
  return Found;
}

} // namespace rcc::slicer
