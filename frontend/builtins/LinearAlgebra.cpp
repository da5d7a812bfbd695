// LinearAlgebra.cpp: the calls that go to LAPACK. R itself runs any that fails, and says why.
#include "frontend/builtins/Lower.h"

#include "llvm/ADT/StringExtras.h"

namespace rcc {

using ir::Builder;

namespace {

Value requireMatrix(Lowering &L, const Value &V) {
  if (!requireNumbers(L, V).Size.isMatrix())
    L.giveUp(why::VectorForMatrix);
  return requireNumbers(L, V);
}

/// The first argument.
Value squareMatrix(Lowering &L, const Invocation &Call) {
  Value A = requireMatrix(L, Call[L.Whole.definitionOf(Call.Row).formal(0).Name]);
  L.guard(L.B.equal(A.Size.Rows, A.Size.Columns), why::NotSquare);
  return A;
}

/// The solution has the shape of the right-hand side, which may be a vector.
Value solution(Lowering &L, const Invocation &Call, const Value &A, const Value &Right,
               llvm::ArrayRef<Val> Options) {
  const Shape &Size = Right.Size;
  L.guard(L.B.equal(Size.isMatrix() ? Size.Rows : Size.Length, A.Size.Rows),
          why::RightSideDoesNotConform);
  std::vector Arguments = {doublesOf(L, A), A.Size.Rows, doublesOf(L, Right),
                           Size.isMatrix() ? Size.Columns : L.B.index(1)};
  llvm::append_range(Arguments, Options);
  return resultOfRoutine(L, Call.Row.Symbol, RCC_DOUBLE, Size, Arguments, why::DegenerateMatrix);
}

Value measure(Lowering &L, const Invocation &Call, llvm::ArrayRef<Val> Arguments) {
  Builder &B = L.B;
  Val Number = B.effect(Call.Row.Symbol, Arguments);
  L.guard(B.invert(isMissing(B, Number)), why::MatrixNotFinite);
  return scalar(B, Number, RCC_DOUBLE);
}

} // namespace

Value lowerSolve(Lowering &L, const Invocation &Call) {
  Value A = squareMatrix(L, Call);
  Value Right = Call.has("b") ? Call.numbers("b")
                              : callBuiltin(L, ".identity", scalar(L.B, A.Size.Rows, RCC_INTEGER));
  return solution(L, Call, A, Right, {});
}

Value lowerTriangularSolve(Lowering &L, const Invocation &Call) {
  Call.forbid({"k"});
  Value A = squareMatrix(L, Call);
  return solution(L, Call, A, Call.numbers("x"),
                  {requireFlag(L, Call["upper.tri"]), requireFlag(L, Call["transpose"])});
}

Value lowerCholesky(Lowering &L, const Invocation &Call) {
  Value A = squareMatrix(L, Call);
  return resultOfRoutine(L, Call.Row.Symbol, RCC_DOUBLE, A.Size, {doublesOf(L, A), A.Size.Rows},
                         why::DegenerateMatrix);
}

Value lowerDeterminant(Lowering &L, const Invocation &Call) {
  Value A = squareMatrix(L, Call);
  return measure(L, Call, {doublesOf(L, A), A.Size.Rows});
}

Value lowerNorm(Lowering &L, const Invocation &Call) {
  Value X = requireMatrix(L, Call["x"]), Kind = Call["type"];
  char Letter =
      Kind.Is == Value::String && Kind.Text.size() == 1 ? llvm::toUpper(Kind.Text[0]) : ' ';
  if (!llvm::StringRef("O1IFM").contains(Letter))
    L.giveUp(why::NormInR);
  return measure(L, Call, {doublesOf(L, X), X.Size.Rows, X.Size.Columns, L.B.index(Letter)});
}

} // namespace rcc
