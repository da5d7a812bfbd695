// Matrices.cpp: making and transposing matrices.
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
  L.guard(B.less(B.index(0), Extent), why::MatrixWithoutCells);
  Val Positive = B.narrow(Extent, {1, ir::IntMax});
  return requireLength(L, wholeDivision(B, false, B.add(B.add(Length, Positive), -1), Positive));
}

/// The dimensions that `Given` names, counted from 0. By default they are in reverse.
std::vector<Val> permutationOf(Lowering &L, const Value &Given, std::int64_t Rank) {
  Builder &B = L.B;
  std::vector<Val> Order;
  if (Given.isVoid()) {
    for (std::int64_t Dimension = Rank; Dimension-- > 0;)
      Order.push_back(B.index(Dimension));
    return Order;
  }
  const Value Numbers = completed(L, requireNumbers(L, Given));
  L.guard(B.equal(Numbers.Size.Length, Rank), why::NoPermutation);
  for (std::int64_t Place = 0; Place < Rank; ++Place) {
    Val Number = truncate(B, elementAt(B, Numbers, linear(B.index(Place))));
    Val Dimension = L.check(B.add(Number, -1), B.index(Rank), why::NoPermutation);
    for (Val Earlier : Order)
      L.guard(B.invert(B.equal(Earlier, Dimension)), why::NoPermutation);
    Order.push_back(Dimension);
  }
  return Order;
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

  bool Fits = L.speculate(B.equal(Given, Size.Length), why::MatrixRecycles, Assumption::SameLength);
  if (Fits && ByRow.is(0))
    return reshape(L, Data, Size);
  if (!Fits)
    L.guard(B.both(B.both(B.less(B.index(0), Given), B.lessEqual(Given, Size.Length)),
                   B.equal(wholeDivision(B, true, Size.Length, Given), 0)),
            why::MatrixDataDoesNotFit);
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
    L.giveUp(why::RankUnknown);
  std::vector<Val> Extents;
  for (Val Extent : Dimensions.Data->Items)
    Extents.push_back(requireCount(L, registers(B, {Extent}, Dimensions.Tag, {B.index(1)})));
  Shape Size = arrayShape(L, Extents);
  Val Given = Data.Size.Length;
  if (Given.is(1))
    return filled(L, requireElement(L, Data), Data.Tag, Size);
  if (L.speculate(B.equal(Given, Size.Length), why::ArrayRecycles, Assumption::SameLength))
    return reshape(L, Data, Size);
  L.guard(B.less(B.index(0), Given), why::ArrayOfNoData);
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
    L.Lazy.Transposed.emplace(Turned.Data, X);
  return Turned;
}

// The result is a matrix whose rows step along one dimension of `a`. Where its columns start is
// such a matrix in turn, and so on, which takes no division.
Value lowerPermute(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  const Value X = Call.atomic("a");
  const std::vector<Val> Extents = X.Size.extents();
  if (Extents.empty())
    L.giveUp(why::PermutesVector);
  std::vector<Val> Strides = {B.index(1)};
  for (Val Extent : llvm::drop_end(Extents))
    Strides.push_back(B.narrow(B.multiply(Strides.back(), Extent), Range::lengths()));
  const std::vector<Val> Order = permutationOf(L, Call["perm"], std::ssize(Extents));
  auto Permuted = [&](const std::vector<Val> &Numbers) {
    const Value All = registers(B, Numbers, B.index(RCC_INTEGER), {B.index(std::ssize(Numbers))});
    std::vector<Val> Picked;
    Picked.reserve(Order.size());
    for (Val Dimension : Order)
      Picked.push_back(elementAt(B, All, linear(Dimension)));
    return Picked;
  };
  const std::vector<Val> Counts = Permuted(Extents), Steps = Permuted(Strides);

  Value Starts = scalar(B, B.index(0), RCC_INTEGER);
  auto Offsets = [&](std::size_t Dimension) {
    return [&B, Starts, Step = Steps[Dimension]](Position Where) {
      Val Start = positionAt(B, Starts, Where.Column);
      return B.narrow(B.add(Start, B.multiply(Where.Row, Step)), {0, ir::IntMax - 1});
    };
  };
  for (std::size_t Dimension = Counts.size() - 1; Dimension > 0; --Dimension)
    Starts = asVector(L, lazy(L, Starts.Tag, matrixShape(L, Counts[Dimension], Starts.Size.Length),
                              Starts, Offsets(Dimension), {.ByCell = true}));
  Value Grid = lazy(L, X.Tag, matrixShape(L, Counts[0], Starts.Size.Length), {X, Starts},
                    [&B, X, Offset = Offsets(0)](Position Where) {
                      return elementAt(B, X, linear(Offset(Where)));
                    },
                    {.ByCell = true, .ReadInFull = 1});
  return X.Size.isMatrix() ? Grid : reshape(L, Grid, arrayShape(L, Counts));
}

Value lowerDrop(Lowering &L, const Invocation &Call) { return dropDimensions(L, Call.atomic("x")); }

// A sum along a row strides through memory, so long rows are left to a routine that takes several.
Value lowerLineTotals(Lowering &L, const Invocation &Call) {
  constexpr int CheapToFuse = 7;
  Builder &B = L.B;
  const bool OfRows = Call.Row.Name.starts_with("row"), Averages = Call.Row.Name.ends_with("Means");
  Value X = Call.numbers("x");
  if (!X.Size.isMatrix())
    L.giveUp(why::VectorForMatrix);
  if (Call.has("na.rm") || X.Size.Length.constant().value_or(ir::IntMax) <= RCC_SHORT_LENGTH)
    return callBuiltin(L, ".each.total", {X, flag(B, OfRows), flag(B, Averages), Call["na.rm"]});
  const Val Lines = OfRows ? X.Size.Rows : X.Size.Columns,
            Terms = OfRows ? X.Size.Columns : X.Size.Rows;
  const bool AreFew = Terms.constant().value_or(ir::IntMax) <= RCC_SHORT_LENGTH;
  if (OfRows && !AreFew && !L.Options.ForDevice) {
    requireExtended(L);
    return resultOfRoutine(L, rt::RowTotals, RCC_DOUBLE, {Lines},
                           {doublesOf(L, X), Lines, Terms, B.boolean(Averages)});
  }
  // A few terms are added in long double, which would keep costly ones out of lanes.
  if (L.Options.ForDevice || X.Data->IsGuarded || (AreFew && X.Data->Cost > CheapToFuse))
    X = completed(L, X);
  Storage *Totals = allocate(L, RCC_DOUBLE, Lines);
  emitLoop(L, Lines, [&](Val Line) {
    auto At = [&](Position Where) {
      return asDouble(B, elementAt(B, X,
                                   OfRows ? cellAt(B, X.Size, Line, Where.Linear)
                                          : cellAt(B, X.Size, Where.Linear, Line)));
    };
    const Value Numbers = !OfRows && X.has(Elements::Memory) && X.Tag.is(RCC_DOUBLE) && !AreFew
                              ? readBlock(L, X, selectPositions(L, {.Is = Value::Missing}, Terms),
                                          scalar(B, Line, RCC_INTEGER), true)
                              : lazy(L, B.index(RCC_DOUBLE), {Terms}, X, At);
    storeElement(B, *Totals, Line, totalOf(L, Numbers, Averages ? Total::Average : Total::Sum));
  });
  markComputed(L, X);
  return reshape(L, inMemory(B, Totals, B.index(RCC_DOUBLE), {Lines}), {Lines});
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
