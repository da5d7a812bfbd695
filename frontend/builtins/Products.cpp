// Products.cpp: `%*%`, crossprod() and tcrossprod().
//
// R leaves a product of finite numbers to its BLAS, which adds the terms as it likes. Any other it
// adds plainly: in order, from +0. So where the host finds that the BLAS adds plainly too, as the
// reference BLAS does, any code that does so has R's bits, whatever the factors hold. Elsewhere,
// `math = "exact"` needs the very call that R would make, or fused multiply-adds that match it.
#include "frontend/builtins/Lower.h"
#include "frontend/lower/Callbacks.h"

namespace rcc {

using ir::Builder;

namespace {

/// An operand, which stands for its transpose if `IsTurned`.
struct Factor {
  Val rows() const { return IsTurned ? Stored.Size.Columns : Stored.Size.Rows; }
  Val columns() const { return IsTurned ? Stored.Size.Rows : Stored.Size.Columns; }
  Val at(Builder &B, Val Row, Val Column) const {
    if (IsTurned)
      std::swap(Row, Column);
    return asDouble(B, elementAt(B, Stored, cellAt(B, Stored.Size, Row, Column)));
  }

  Value Stored;
  bool IsTurned = false;
};

struct Product {
  rcc_product Form;
  Factor X, Y;
  Shape Size;

  Val inner() const { return X.columns(); }
};

bool needsBitsOfR(const Lowering &L) {
  return L.Options.Math == MathMode::Exact && !L.Options.ForDevice;
}

TermOrder termOrderOf(Lowering &L, const ProductShape &Asked) {
  // Extended sums would keep the second term, and fused ones the end of the last.
  constexpr const char *AddsPlainly = "(rbind(c(1, 2^-60, -1, -1 - 2^-29, 1 + 2^-30), NA) %*% "
                                      "c(1, 1, 1, 1, 1 + 2^-30))[1L] == 0";
  if (!needsBitsOfR(L))
    return TermOrder::Plain;
  if (L.Options.IsPortable)
    return L.bet(L.B.name(rt::AddsPlainly), {L.Start.At, Assumption::PlainProducts})
               ? TermOrder::Plain
               : TermOrder::Other;
  if (!L.Whole.host().isTrueInR(AddsPlainly))
    leaveToR(L, why::ProductRoundsOtherwise);
  return L.Whole.host().termOrderOf(Asked);
}

bool isAlwaysPlain(Lowering &L) {
  return llvm::all_of(std::array{RCC_A_B, RCC_AT_B, RCC_A_BT, RCC_AT_A, RCC_A_AT},
                      [&](rcc_product Form) { return termOrderOf(L, {Form}) == TermOrder::Plain; });
}

/// Enough for R to use its BLAS.
bool betFinite(Lowering &L, const Product &P) {
  Builder &B = L.B;
  Val Total = B.real(0);
  for (const Factor *Each : {&P.X, &P.Y})
    forEachIndex(L, Each->columns(), [&](Val Column) {
      forEachIndex(L, Each->rows(), [&](Val Row) {
        Total = B.add(Total, B.call(rt::Fabs, {Each->at(B, Row, Column)}));
      });
    });
  return L.bet(B.call(rt::IsFinite, {Total}), {L.Walk.Current, Assumption::Finite});
}

Value inRegisters(Lowering &L, const Product &P, bool IsFused) {
  Builder &B = L.B;
  std::vector<Val> Items;
  forEachPosition(L, P.Size, true, [&](Position Where) {
    Val Total = B.real(0);
    forEachIndex(L, P.inner(), [&](Val K) {
      const Val Left = P.X.at(B, Where.Row, K), Right = P.Y.at(B, K, Where.Column);
      Total =
          IsFused ? B.call(rt::Fma, {Left, Right, Total}) : B.add(Total, B.multiply(Left, Right));
    });
    Items.push_back(IsFused ? B.add(Total, B.real(0)) : Total);
  });
  return registers(B, std::move(Items), B.index(RCC_DOUBLE), P.Size);
}

/// For a device, which has no BLAS: a loop for each element.
Value inLoops(Lowering &L, Product P) {
  Builder &B = L.B;
  for (Factor *Each : {&P.X, &P.Y})
    Each->Stored = completed(L, Each->Stored);
  Storage *Result = allocate(L, RCC_DOUBLE, P.Size.Length);
  forEachPosition(L, P.Size, true, [&](Position Where) {
    ir::Op *Total = B.variable(ir::Type::Double, "total");
    B.write(Total, B.real(0));
    forEachIndex(
        L, P.inner(),
        [&](Val K) {
          B.write(Total, B.add(B.read(Total, {}),
                               B.multiply(P.X.at(B, Where.Row, K), P.Y.at(B, K, Where.Column))));
        },
        /*Apart=*/false);
    storeElement(B, *Result, Where.Linear, B.read(Total, {}));
  });
  return inMemory(B, Result, B.index(RCC_DOUBLE), P.Size);
}

Value byRoutine(Lowering &L, const Product &P, rt::Symbol Routine, llvm::ArrayRef<Val> Last = {}) {
  auto [Left, Right] = doublesOfBoth(L, P.X.Stored, P.Y.Stored);
  std::vector Arguments = {Left, Right, P.Size.Rows, P.inner(), P.Size.Columns};
  llvm::append_range(Arguments, Last);
  return resultOfRoutine(L, Routine, RCC_DOUBLE, P.Size, Arguments);
}

/// Part of a vector is copied, as in R: a BLAS may round differently at another alignment.
Value byBlas(Lowering &L, Product P) {
  for (Factor *Each : {&P.X, &P.Y})
    if (Each->Stored.has(Elements::Memory) && !Each->Stored.Data->isWholeStorage())
      Each->Stored = copyOf(L, Each->Stored, RCC_DOUBLE);
  return byRoutine(L, P, rt::BlasProduct, L.B.index(P.Form));
}

Value shortProduct(Lowering &L, const Product &P) {
  const TermOrder Way = termOrderOf(
      L, {P.Form, P.Size.Rows.constant(), P.inner().constant(), P.Size.Columns.constant()});
  if (Way == TermOrder::Plain || (Way == TermOrder::Fused && betFinite(L, P)))
    return inRegisters(L, P, Way == TermOrder::Fused);
  const Value Stored = byBlas(L, P);
  return computed(L, RCC_DOUBLE, P.Size,
                  [&](Position Where) { return elementAt(L.B, Stored, Where); });
}

Value multiply(Lowering &L, rcc_product Form, const Factor &X, const Factor &Y) {
  L.guard(L.B.equal(X.columns(), Y.rows()), why::ProductDoesNotConform);
  Product P = {Form, X, Y, matrixShape(L, X.rows(), Y.columns())};
  auto IsShort = [](Val Count) {
    return Count.constant().value_or(ir::IntMax) <= RCC_SHORT_LENGTH;
  };
  if (llvm::all_of(std::array{P.Size.Length, P.Size.Rows, P.Size.Columns, P.inner()}, IsShort))
    return shortProduct(L, P);
  if (L.Options.ForDevice)
    return inLoops(L, P);
  // A BLAS that adds in its own way is a tuned one, which only a product with a vector can match.
  const bool HasVector = P.Size.Rows.is(1) || P.Size.Columns.is(1);
  if (needsBitsOfR(L) ? !isAlwaysPlain(L)
                      : !HasVector && L.Whole.host().termOrderOf({Form}) != TermOrder::Plain)
    return byBlas(L, P);
  if (auto Known = L.Lazy.Transposed.find(X.Stored.Data);
      Known != L.Lazy.Transposed.end() && Form == RCC_A_B && P.Size.Columns.is(1))
    P.X = {Known->second, true};
  if (P.X.IsTurned || P.Y.IsTurned)
    return byRoutine(L, P, rt::CrossProduct, L.B.boolean(P.X.IsTurned));
  return byRoutine(L, P, rt::MatrixProduct);
}

} // namespace

// A vector on the left is taken as a row, and one on the right as a column.
Value lowerProduct(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Value X = Call.numbers("e1"), Y = Call.numbers("e2");
  Val One = B.index(1);
  // A selection on the left may have kept a dimension that R drops; see lowerSubset().
  if (X.Size.isMatrix() && !Y.Size.isMatrix() && isDirect(Call) && Call.Call[0].isCallOf("["))
    L.guard(B.either(B.invert(B.equal(X.Size.Columns, 1)), B.equal(X.Size.Rows, 1)),
            why::ColumnTimesVector);
  if (!X.Size.isMatrix()) {
    bool IsColumn = Y.Size.isMatrix() && Y.Size.Rows.is(1);
    X = reshape(L, X,
                {X.Size.Length, IsColumn ? X.Size.Length : One, IsColumn ? One : X.Size.Length});
  }
  if (!Y.Size.isMatrix())
    Y = reshape(L, Y, {Y.Size.Length, Y.Size.Length, One});
  return multiply(L, RCC_A_B, {X}, {Y});
}

// Of one matrix or two. Neither is transposed in memory.
Value lowerCrossProduct(Lowering &L, const Invocation &Call) {
  const bool HasTwo = Call.has("y");
  const Value X = Call.numbers("x"), Y = HasTwo ? Call.numbers("y") : X;
  if (Call.Row.Name == ".crossprod")
    return multiply(L, HasTwo ? RCC_AT_B : RCC_AT_A, {X, true}, {Y});
  return multiply(L, HasTwo ? RCC_A_BT : RCC_A_AT, {X}, {Y, true});
}

// A constant: whether each element of outer(x, y) may be computed as `x * y + 0`.
Value lowerOuterIsPlain(Lowering &L, const Invocation &) {
  const bool IsPlain = termOrderOf(L, {.Form = RCC_A_BT, .Inner = 1}) == TermOrder::Plain;
  return flag(L.B, IsPlain);
}

} // namespace rcc
