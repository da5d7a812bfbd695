// Dimensions.cpp: an array is subscripted as the matrix that has its first dimension for rows.
//
//   a[i, j, k]      row i of column j + k * dim(a)[2]
//   a[, , k]        every row of a run of columns
//
// So reads and stores need nothing that matrices do not have. Such an array is never empty, which
// keeps every product of its extents within the integers.
#include "frontend/lower/Dimensions.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Scalars.h"
#include "frontend/lower/Subscripts.h"

namespace rcc {

using ir::Builder;

namespace {

constexpr Range AnyPosition{0, ir::IntMax - 1};

Val productOf(Builder &B, Val A, Val C) { return B.narrow(B.multiply(A, C), Range::lengths()); }

/// The positions of all crossings of `Fast`, in a dimension of `Extent`, with `Slow` in the next.
Value cross(Lowering &L, const Value &Fast, Val Extent, const Value &Slow) {
  Builder &B = L.B;
  Val Zero = B.index(0), Tag = B.index(RCC_INTEGER), Period = Fast.Size.Length;
  Shape Size{requireLength(L, B.multiply(Period, Slow.Size.Length))};
  auto Cell = [&B, Fast, Slow, Extent](Val First, Val Second) {
    return B.cell(positionAt(B, Fast, First), positionAt(B, Slow, Second), Extent);
  };
  bool IsOneColumn = Slow.Size.Length.is(1);
  bool IsWhole = isRun(Fast) && Period.Def == Extent.Def;
  if (Fast.has(Elements::Sequence) && (IsOneColumn || (IsWhole && isRun(Slow))))
    return sequence(L, Cell(Zero, Zero), Fast.Data->By, Tag, Size, AnyPosition);
  if (Period.is(1) && isRun(Slow))
    return sequence(L, Cell(Zero, Zero), Extent, Tag, Size, AnyPosition);
  return lazy(L, Tag, Size, {Fast, Slow}, [=, &B](Position Where) {
    return IsOneColumn ? Cell(Where.Linear, Zero)
                       : Cell(wholeDivision(B, true, Where.Linear, Period),
                              wholeDivision(B, false, Where.Linear, Period));
  });
}

} // namespace

Shape arrayShape(Lowering &L, llvm::ArrayRef<Val> Extents) {
  Builder &B = L.B;
  if (Extents.size() == 2)
    return matrixShape(L, Extents[0], Extents[1]);
  if (Extents.size() > RCC_MOST_DIMENSIONS)
    L.giveUp({why::TooManyDimensions, std::to_string(RCC_MOST_DIMENSIONS)});
  Val Length = B.index(1);
  for (Val Extent : Extents)
    Length = requireLength(L, B.multiply(Length, Extent));
  L.guard(B.less(B.index(0), Length), why::EmptyArray);
  return shapeOf(B, Length, Extents);
}

Slice selectSlice(Lowering &L, const Shape &Size, llvm::ArrayRef<Value> Subscripts) {
  const std::vector<Val> Extents = Size.extents();
  if (Extents.size() != Subscripts.size())
    L.giveUp(why::SubscriptCount);
  std::vector<Value> Positions;
  Slice Chosen;
  for (auto [Subscript, Extent] : llvm::zip(Subscripts, Extents)) {
    Value Own = selectPositions(L, Subscript, Extent);
    Chosen.Counts.push_back(Own.Size.Length);
    Positions.push_back(Size.isMatrix() ? Own : completed(L, Own));
  }
  Chosen.Down = Positions.front();
  Chosen.Across = Positions.back();
  Val Columns = Extents.back();
  for (std::size_t Dimension = Extents.size() - 2; Dimension > 0; --Dimension) {
    Chosen.Across = cross(L, Positions[Dimension], Extents[Dimension], Chosen.Across);
    Columns = productOf(L.B, Extents[Dimension], Columns);
  }
  Chosen.Grid = {Size.Length, Extents.front(), Columns};
  return Chosen;
}

Value subsetArray(Lowering &L, const Value &X, llvm::ArrayRef<Value> Subscripts, bool Drop) {
  if (X.Size.isMatrix() && Subscripts.size() == 2)
    return subsetMatrix(L, X, Subscripts[0], Subscripts[1], Drop);
  Slice Chosen = selectSlice(L, X.Size, Subscripts);
  Value Grid = X;
  Grid.Size = Chosen.Grid;
  std::vector<Val> &Kept = Chosen.Counts;
  std::erase_if(Kept, [&](Val Count) { return Drop && Count.is(1); });
  Value Block = readBlock(L, Grid, Chosen.Down, Chosen.Across, true);
  if (Drop && Kept.size() < 2)
    return Block.Size.isMatrix() ? asVector(L, Block) : Block;
  bool IsInShape = Kept.size() == 2 && Block.Size.isMatrix() && Block.Size.Rows.Def == Kept[0].Def;
  Value Shaped = IsInShape ? Block : reshape(L, Block, arrayShape(L, Kept));
  return Drop ? dropDimensions(L, Shaped) : Shaped;
}

Value asOneDimensional(Lowering &L, const Value &Selected) {
  Builder &B = L.B;
  Val Length = Selected.Size.Length, IsSeveral = B.less(B.index(1), Length);
  if (L.speculate(IsSeveral, why::DropsOnlyDimension, Assumption::KeepsRank))
    return reshape(L, Selected, shapeOf(B, Length, Length));
  L.guard(B.invert(IsSeveral), why::SometimesDrops);
  return Selected;
}

} // namespace rcc
