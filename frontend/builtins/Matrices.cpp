// Matrices.cpp: making, transposing and multiplying matrices.
#include "frontend/builtins/Kinds.h"
#include "frontend/builtins/Totals.h"
#include "frontend/lower/Dimensions.h"
#include "frontend/lower/Subscripts.h"

namespace rcc {

using ir::Builder;

namespace {

/// The other extent of a matrix of `Length` elements.
Val otherExtent(Lowering &L, Val Length, Val Extent) {
  Builder &B = L.B;
  L.guard(B.less(B.index(0), Extent), "makes a matrix with no rows or no columns");
  Val Positive = B.narrow(Extent, {1, ir::IntMax});
  return requireLength(L, wholeDivision(B, false, B.add(B.add(Length, Positive), -1), Positive));
}

/// Each term is added in turn, from +0, as the reference BLAS does.
Value smallProduct(Lowering &L, const Value &X, const Value &Y, const Shape &Size, Val Inner) {
  Builder &B = L.B;
  auto At = [&](Position Where) {
    Val Total = B.real(0);
    forEachIndex(L, Inner, [&](Val K) {
      Val Term = B.multiply(asDouble(B, elementAt(B, X, cellAt(B, X.Size, Where.Row, K))),
                            asDouble(B, elementAt(B, Y, cellAt(B, Y.Size, K, Where.Column))));
      Total = B.add(Total, Term);
    });
    return Total;
  };
  std::vector<Val> Items;
  forEachPosition(L, Size, true, [&](Position Where) { Items.push_back(At(Where)); });
  return registers(B, std::move(Items), B.index(RCC_DOUBLE), Size);
}

/// For a device, which has no BLAS: a loop for each element. `Turned` is the operand, if any, whose
/// transpose is meant.
Value productInLoops(Lowering &L, const Value &X, const Value &Y, const Shape &Size, Val Inner,
                     std::optional<int> Turned = {}) {
  Builder &B = L.B;
  const Value Operands[] = {completed(L, X), completed(L, Y)};
  auto Item = [&](int Which, Val Row, Val Column) {
    const Value &V = Operands[Which];
    return asDouble(B, elementAt(B, V,
                                 Turned == Which ? cellAt(B, V.Size, Column, Row)
                                                 : cellAt(B, V.Size, Row, Column)));
  };
  Storage *Product = allocate(L, RCC_DOUBLE, Size.Length);
  forEachPosition(L, Size, true, [&](Position Where) {
    ir::Op *Total = B.variable(ir::Type::Double, "total");
    B.write(Total, B.real(0));
    forEachIndex(
        L, Inner,
        [&](Val K) {
          B.write(Total, B.add(B.read(Total, {}),
                               B.multiply(Item(0, Where.Row, K), Item(1, K, Where.Column))));
        },
        /*Apart=*/false);
    storeElement(B, *Product, Where.Linear, B.read(Total, {}));
  });
  return inMemory(B, Product, B.index(RCC_DOUBLE), Size);
}

} // namespace

Value lowerMatrix(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Value Data = Call.atomic("data");
  Val Given = Data.Size.Length, ByRow = requireFlag(L, Call["byrow"]);
  Val Rows = Call.has("nrow") ? requireCount(L, Call["nrow"]) : Val();
  Val Columns = Call.has("ncol") ? requireCount(L, Call["ncol"])
                : Rows           ? otherExtent(L, Given, Rows)
                                 : B.index(1);
  Shape Size = matrixShape(L, Rows ? Rows : otherExtent(L, Given, Columns), Columns);
  if (Given.is(1))
    return filled(L, requireElement(L, Data), Data.Tag, Size);

  bool Fits = L.speculate(B.equal(Given, Size.Length), "recycles the data of a matrix",
                          Assumption::SameLength);
  if (Fits && ByRow.is(0))
    return reshape(L, Data, Size);
  if (!Fits)
    L.guard(B.both(B.both(B.less(B.index(0), Given), B.lessEqual(Given, Size.Length)),
                   B.equal(wholeDivision(B, true, Size.Length, Given), 0)),
            "has data that does not fit its matrix");
  Data = completed(L, Data);
  return lazy(
      L, Data.Tag, Size, Data,
      [=, &B](Position Where) {
        Val Index = B.select(ByRow, B.cell(Where.Column, Where.Row, Size.Columns), Where.Linear);
        return elementAt(B, Data, linear(Fits ? Index : wholeDivision(B, true, Index, Given)));
      },
      {.ByCell = true});
}

Value lowerArray(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Value Data = asVector(L, Call["data"]), Dimensions = Call.numbers("dim");
  if (!Dimensions.has(Elements::Registers) || Dimensions.Size.Length.constant().value_or(0) == 0)
    L.giveUp("makes an array whose number of dimensions is not known in advance");
  std::vector<Val> Extents;
  for (Val Extent : Dimensions.Data->Items)
    Extents.push_back(requireCount(L, registers(B, {Extent}, Dimensions.Tag, {B.index(1)})));
  Shape Size = arrayShape(L, Extents);
  Val Given = Data.Size.Length;
  if (Given.is(1))
    return filled(L, requireElement(L, Data), Data.Tag, Size);
  if (L.speculate(B.equal(Given, Size.Length), "recycles the data of an array",
                  Assumption::SameLength))
    return reshape(L, Data, Size);
  L.guard(B.less(B.index(0), Given), "makes an array of no data");
  Data = completed(L, Data);
  return lazy(L, Data.Tag, Size, Data, [=, &B](Position Where) {
    return elementAt(B, Data, linear(wholeDivision(B, true, Where.Linear, Given)));
  });
}

Value lowerTranspose(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Value X = Call.atomic("x");
  const Shape &Size = X.Size;
  if (!Size.isMatrix())
    return reshape(L, X, {Size.Length, B.index(1), Size.Length});
  Value Turned = lazy(L, X.Tag, {Size.Length, Size.Columns, Size.Rows}, X,
                      [=, &B](Position Where) {
                        return elementAt(B, X, cellAt(B, X.Size, Where.Column, Where.Row));
                      },
                      {.ByCell = true, .ReadInFull = 1});
  if (Turned.has(Elements::Lazy) && X.has(Elements::Memory))
    L.Transposed.emplace(Turned.Data, X);
  return Turned;
}

Value lowerDrop(Lowering &L, const Invocation &Call) { return dropDimensions(L, Call.atomic("x")); }

// A vector on the left is taken as a row, and one on the right as a column.
Value lowerProduct(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Value X = Call.numbers("e1"), Y = Call.numbers("e2");
  Val One = B.index(1);
  // A selection on the left may have kept a dimension that R drops; see lowerSubset().
  if (X.Size.isMatrix() && !Y.Size.isMatrix() && isDirect(Call) && Call.Call[0].isCallOf("["))
    L.guard(B.either(B.invert(B.equal(X.Size.Columns, 1)), B.equal(X.Size.Rows, 1)),
            "multiplies one column by a vector");
  if (!X.Size.isMatrix()) {
    bool IsColumn = Y.Size.isMatrix() && Y.Size.Rows.is(1);
    X = reshape(L, X,
                {X.Size.Length, IsColumn ? X.Size.Length : One, IsColumn ? One : X.Size.Length});
  }
  if (!Y.Size.isMatrix())
    Y = reshape(L, Y, {Y.Size.Length, Y.Size.Length, One});
  Val Inner = X.Size.Columns;
  L.guard(B.equal(Inner, Y.Size.Rows), "multiplies matrices that do not conform");
  Shape Size = matrixShape(L, X.Size.Rows, Y.Size.Columns);
  auto IsShort = [](Val Count) {
    return Count.constant().value_or(ir::IntMax) <= RCC_SHORT_LENGTH;
  };
  if (llvm::all_of(std::array{Size.Length, Size.Rows, Size.Columns, Inner}, IsShort))
    return smallProduct(L, X, Y, Size, Inner);
  if (L.Options.ForDevice)
    return productInLoops(L, X, Y, Size, Inner);
  if (auto Stored = L.Transposed.find(X.Data); Stored != L.Transposed.end() && Size.Columns.is(1))
    return resultOfRoutine(
        L, rt::CrossProduct, RCC_DOUBLE, Size,
        {doublesOf(L, Stored->second), doublesOf(L, Y), Size.Rows, Inner, One, B.boolean(true)});
  return resultOfRoutine(L, rt::MatrixProduct, RCC_DOUBLE, Size,
                         {doublesOf(L, X), doublesOf(L, Y), Size.Rows, Inner, Size.Columns});
}

// Of two matrices. Neither is transposed in memory.
Value lowerCrossProduct(Lowering &L, const Invocation &Call) {
  Value X = Call.numbers("x"), Y = Call.numbers("y");
  const bool TurnsFirst = Call.Row.Name == ".crossprod";
  auto Inner = [&](const Value &V) { return TurnsFirst ? V.Size.Rows : V.Size.Columns; };
  auto Outer = [&](const Value &V) { return TurnsFirst ? V.Size.Columns : V.Size.Rows; };
  L.guard(L.B.equal(Inner(X), Inner(Y)), "multiplies matrices that do not conform");
  if (L.Options.ForDevice)
    return productInLoops(L, X, Y, matrixShape(L, Outer(X), Outer(Y)), Inner(X),
                          TurnsFirst ? 0 : 1);
  auto [Left, Right] = doublesOfBoth(L, X, Y);
  return resultOfRoutine(L, rt::CrossProduct, RCC_DOUBLE, matrixShape(L, Outer(X), Outer(Y)),
                         {Left, Right, Outer(X), Inner(X), Outer(Y), L.B.boolean(TurnsFirst)});
}

Value lowerRowTotals(Lowering &L, const Invocation &Call) {
  Value X = Call.numbers("x");
  if (Builder &B = L.B; L.Options.ForDevice) {
    X = completed(L, X);
    const Total Wanted = requireFlag(L, Call["averages"]).is(1) ? Total::Average : Total::Sum;
    return computed(L, RCC_DOUBLE, {X.Size.Rows}, [&](Position Row) {
      auto At = [&](Position Where) {
        return asDouble(B, elementAt(B, X, cellAt(B, X.Size, Row.Linear, Where.Linear)));
      };
      return totalOf(L, lazy(L, B.index(RCC_DOUBLE), {X.Size.Columns}, X, At), Wanted);
    });
  }
  requireExtended(L);
  return resultOfRoutine(
      L, rt::RowTotals, RCC_DOUBLE, {X.Size.Rows},
      {doublesOf(L, X), X.Size.Rows, X.Size.Columns, requireFlag(L, Call["averages"])});
}

// A matrix whose every column is `x`.
Value lowerSpread(Lowering &L, const Invocation &Call) {
  Value X = completed(L, Call.numbers("x"));
  return lazy(L, X.Tag, matrixShape(L, X.Size.Length, requireCount(L, Call["ncol"])), X,
              [X, &B = L.B](Position Where) { return elementAt(B, X, linear(Where.Row)); },
              {.ByCell = true});
}

Value lowerIdentity(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Val Order = requireCount(L, Call["n"]);
  return lazy(L, B.index(RCC_DOUBLE), matrixShape(L, Order, Order), {},
              [&B](Position Where) { return B.equal(Where.Row, Where.Column); }, {.ByCell = true});
}

} // namespace rcc
