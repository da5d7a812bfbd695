// Cbind.cpp: cbind() and rbind().
//
//   out <- NULL; for (i in 1:n) out <- rbind(out, c(i, x[i]))
//
// R names a row or a column after an argument that is a vector and is written as a bare name. The
// fast version has no names, so it takes such an argument only where they cannot be seen: in a
// matrix of coordinates, as in `m[cbind(i, j)]`.
#include "frontend/builtins/Lower.h"

namespace rcc {

using ir::Builder;

namespace {

/// An argument. `Extent` is the dimension that all share, and `Count` the one that they add up in.
struct Piece {
  Value Items;
  Val IsPresent, Extent, Count;

  bool isRepeated() const { return Items.isScalar(); }
};

Piece pieceOf(Lowering &L, const Value &Given, bool ByColumn) {
  Builder &B = L.B;
  if (Given.Is != Value::Array || !Given.Size.isMatrix())
    return {requireNumbers(L, Given), B.boolean(true), Given.Size.Length, B.index(1)};
  const Shape &Size = Given.Size;
  Val IsPresent = B.less(B.index(RCC_NULL), Given.Tag), Zero = B.index(0);
  return {Given, IsPresent, B.select(IsPresent, ByColumn ? Size.Rows : Size.Columns, Zero),
          B.select(IsPresent, ByColumn ? Size.Columns : Size.Rows, Zero)};
}

void requireNoNames(Lowering &L, const Invocation &Call, llvm::ArrayRef<Value> Given) {
  if (!isDirect(Call) || Call.Call.size() != Given.size())
    L.giveUp({why::CallsInWayOfR, Call.Row.Name});
  for (auto [Written, Part] : llvm::zip(Call.Call.Arguments, Given))
    if (const Node &Code = *Written.Value; Code.Is == Form::Symbol && !Part.isVoid() &&
                                           !Part.Size.isMatrix() && !consumerOf(Call, "[", 1))
      L.giveUp({why::BindKeepsName, Call.Row.Name, Code.Name});
}

Val sharedExtent(Lowering &L, llvm::ArrayRef<Piece> Pieces) {
  Builder &B = L.B;
  Val Extent = B.index(1);
  for (const Piece &Each : Pieces)
    Extent = B.max(Extent, Each.Extent);
  for (const Piece &Each : llvm::reverse(Pieces)) // The same number, but one that others may know.
    if (Each.IsPresent.is(1) && !Each.isRepeated())
      Extent = Each.Extent;
  Val Fits = B.less(B.index(0), Extent);
  for (const Piece &Each : Pieces)
    if (!Each.isRepeated())
      Fits = B.both(Fits, B.either(B.invert(Each.IsPresent), B.equal(Each.Extent, Extent)));
  L.guard(Fits, why::PiecesDiffer);
  return Extent;
}

void place(Lowering &L, const Storage &Whole, const Shape &Size, const Piece &Part, Val Offset,
           bool ByColumn) {
  Builder &B = L.B;
  const Value &Items = Part.Items;
  forEachIndex(L, ByColumn ? Part.Count : Size.Columns, [&](Val Column) {
    forEachIndex(L, ByColumn ? Size.Rows : Part.Count, [&](Val Row) {
      Position From = Items.Size.isMatrix() ? cellAt(B, Items.Size, Row, Column)
                      : Part.isRepeated()   ? linear(B.index(0))
                                            : linear(ByColumn ? Row : Column);
      Val To = ByColumn ? B.cell(Row, B.add(Offset, Column), Size.Rows)
                        : B.cell(B.add(Offset, Row), Column, Size.Rows);
      storeElement(B, Whole, To, elementAt(B, Items, From));
    });
  });
  markComputed(L, Items);
}

} // namespace

Value lowerBind(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  const bool ByColumn = Call.Row.Name == "cbind";
  std::vector<Value> Given = Call.unnamedDots();
  requireNoNames(L, Call, Given);
  std::vector<Piece> Pieces;
  Val Tag = B.index(RCC_LOGICAL), Count = B.index(0);
  for (const Value &Part : Given)
    if (!Part.isVoid()) {
      const Piece &Added = Pieces.emplace_back(pieceOf(L, Part, ByColumn));
      Tag = B.max(Tag, Added.Items.Tag);
      Count = B.add(Count, Added.Count);
    }
  L.guard(B.less(B.index(0), Count), why::BindsNothing);
  Count = requireLength(L, Count);
  Val Extent = sharedExtent(L, Pieces), Offset = B.index(0);
  Shape Size = ByColumn ? matrixShape(L, Extent, Count) : matrixShape(L, Count, Extent);
  Storage *Whole = allocate(L, static_cast<rcc_type>(Tag.Bounds.High), Size.Length);
  for (const Piece &Part : Pieces) {
    place(L, *Whole, Size, Part, Offset, ByColumn);
    Offset = B.add(Offset, Part.Count);
  }
  return reshape(L, inMemory(B, Whole, Tag, Size), Size);
}

} // namespace rcc
