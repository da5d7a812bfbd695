// Cbind.cpp: cbind() and rbind().
//
//   out <- NULL; for (i in 1:n) out <- rbind(out, c(i, x[i]))
//
// R names a row or a column after an argument that is a vector, and is named or written as a bare
// name. Beside a matrix, the number of labels before that one may not be known.
#include "frontend/builtins/Lower.h"
#include "frontend/lower/Labels.h"

#include "llvm/ADT/StringExtras.h"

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

/// The labels along the dimension that the pieces add up in.
Labels labelsOfPieces(Lowering &L, const Invocation &Call) {
  if (!isDirect(Call) || Call.Call.size() != Call.Dots.size() ||
      llvm::any_of(Call.Call.Arguments, [](const Argument &Part) { return Part.Value->isDots(); }))
    L.giveUp({why::CallsInWayOfR, Call.Row.Name});
  std::vector<std::string> Names;
  bool HasMatrix = false;
  for (auto [Written, Part] : llvm::zip(Call.Call.Arguments, Call.Dots)) {
    if (Part.Name == "deparse.level" || !llvm::isASCII(Part.Name))
      L.giveUp({why::PassesArgument, Call.Row.Name, Part.Name});
    const Node &Code = *Written.Value;
    HasMatrix |= Part.Known.Size.isMatrix();
    if (!Part.Known.isVoid() && !Part.Known.Size.isMatrix())
      Names.push_back(Part.Name.empty() && Code.Is == Form::Symbol ? Code.Name : Part.Name);
  }
  auto Named = llvm::find_if_not(Names, std::mem_fn(&std::string::empty));
  if (Named == Names.end() || consumerOf(Call, "[", 1))
    return {};
  if (HasMatrix || !llvm::all_of(Names, [](llvm::StringRef Name) { return llvm::isASCII(Name); }))
    L.giveUp({why::BindKeepsName, Call.Row.Name, *Named});
  return constantNames(L, Names);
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
  const Val Names = firstLabel(B, labelsOfPieces(L, Call), 0);
  std::vector<Piece> Pieces;
  Val Tag = B.index(RCC_LOGICAL), Count = B.index(0);
  for (const Actual &Part : Call.Dots)
    if (!Part.Known.isVoid()) {
      const Piece &Added = Pieces.emplace_back(pieceOf(L, Part.Known, ByColumn));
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
  Value Bound = reshape(L, inMemory(B, Whole, Tag, Size), Size);
  Bound.Size.Names = ByColumn ? matrixLabels(B.index(0), Names) : matrixLabels(Names, B.index(0));
  return Bound;
}

} // namespace rcc
