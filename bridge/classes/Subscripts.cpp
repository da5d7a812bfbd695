// Subscripts.cpp: parts of data frames, factors and dates.
#include "bridge/classes/FastFunctions.h"
#include "bridge/classes/Frames.h"

#include <algorithm>

namespace rcc::classes {
namespace {

/// All the rows of some columns, which R does not copy.
SEXP columnsOf(const Frame &From, Picks Columns, Order How) {
  SEXP Names = PROTECT(gathered(From.Names, Columns));
  return areDistinct(Names) ? framed(gathered(From.Data, Columns), Names, From.Stored, How)
                            : nullptr;
}

/// `From[RowSubscript, ColumnSubscript, drop = Drop]`
SEXP partOf(const Frame &From, SEXP RowSubscript, SEXP ColumnSubscript, SEXP Drop) {
  const bool HasColumns = ColumnSubscript != R_MissingArg;
  const std::optional<bool> Drops = flagOf(Drop, true);
  const std::optional<Picks> Columns =
      HasColumns ? positionsOf(ColumnSubscript, From.Width, From.Names) : std::nullopt;
  if (!Drops || (HasColumns && !Columns))
    return nullptr;
  const bool IsVector = *Drops && (HasColumns ? Columns->size() : From.Width) == 1;
  const int First = IsVector && HasColumns ? Columns->front() : 0;
  // Asked to, R drops a single row to a list.
  if (IsVector ? STRING_ELT(From.Names, First) == NA_STRING : Drop && *Drops)
    return nullptr;
  if (RowSubscript == R_MissingArg) {
    if (!HasColumns)
      return nullptr;
    return IsVector ? VECTOR_ELT(From.Data, First) : columnsOf(From, *Columns, Order::ClassFirst);
  }
  const std::optional<Picks> Rows = positionsOf(RowSubscript, From.Height, From.Stored);
  if (!Rows)
    return nullptr;
  if (!IsVector)
    return rowsOf(From, *Rows, HasColumns ? &*Columns : nullptr);
  const Column Only = From.column(First);
  return Only ? picked(Only, *Rows) : nullptr;
}

/// The position that a subscript of `[[` means.
std::optional<int> onePosition(SEXP Subscript, int Extent, SEXP Labels) {
  if (TYPEOF(Subscript) != STRSXP) {
    const int Position = wholeOf(Subscript).value_or(0);
    return Position >= 1 && Position <= Extent ? std::optional(Position - 1) : std::nullopt;
  }
  const std::optional<Picks> Found = positionsOf(Subscript, Extent, Labels);
  return Found && Found->size() == 1 ? std::optional(Found->front()) : std::nullopt;
}

SEXP someOf(SEXP Value, llvm::function_ref<Picks(int Extent)> Choose) {
  if (const Frame Whole = Frame::of(Value, /*MayHaveOthers=*/true))
    return Whole.Width > 0 ? rowsOf(Whole, Choose(Whole.Height)) : nullptr;
  const Column Vector = Column::of(Value);
  return Vector.hasClass() ? picked(Vector, Choose(Vector.Length)) : nullptr;
}

} // namespace

SEXP subscript(const Call &C) {
  const bool HasDrop = C.size() == 4 && C.Given[3].Name == "drop";
  if (C.size() < 2 || Call{.Given = C.Given.drop_back(HasDrop)}.hasNames())
    return nullptr;
  if (const Frame From = Frame::of(C[0], /*MayHaveOthers=*/true)) {
    if (C.size() == 3 || HasDrop)
      return partOf(From, C[1], C[2], HasDrop ? C[3] : nullptr);
    const auto Columns = C.size() == 2 ? positionsOf(C[1], From.Width, From.Names) : std::nullopt;
    return Columns ? columnsOf(From, *Columns, Order::ClassLast) : nullptr;
  }
  const Column From = Column::of(C[0]);
  const auto At = From.hasClass() && C.size() == 2 ? positionsOf(C[1], From.Length) : std::nullopt;
  return At ? picked(From, *At) : nullptr;
}

SEXP item(const Call &C) {
  if (C.size() < 2 || C.size() > 3 || C.hasNames())
    return nullptr;
  if (const Frame From = Frame::of(C[0], /*MayHaveOthers=*/true)) {
    const std::optional<int> Position = onePosition(C[C.size() - 1], From.Width, From.Names);
    if (!Position || C.size() == 2)
      return Position ? VECTOR_ELT(From.Data, *Position) : nullptr;
    const Column Cells = From.column(*Position);
    const std::optional<int> Row = onePosition(C[1], From.Height, R_NilValue);
    return Row && Cells.Is == Column::Plain ? picked(Cells, *Row) : nullptr;
  }
  const Column From = Column::of(C[0]);
  const std::optional<int> Position = onePosition(C[1], From.Length, R_NilValue);
  const bool HasMethod = From.hasClass() && From.Is != Column::Span;
  return Position && HasMethod && C.size() == 2 ? picked(From, *Position) : nullptr;
}

SEXP headOrTail(const Call &C) {
  constexpr int Usual = 6;
  const auto Given = C.match({"x", "n"});
  const std::optional<int> Wanted = !Given        ? std::nullopt
                                    : (*Given)[1] ? wholeOf((*Given)[1])
                                                  : Usual;
  if (!Wanted)
    return nullptr;
  return someOf((*Given)[0], [&](int Extent) {
    const int Count = *Wanted < 0 ? std::max(Extent + *Wanted, 0) : std::min(*Wanted, Extent);
    return consecutive(C.Name == "head" ? 0 : Extent - Count, Count);
  });
}

SEXP reversed(const Call &C) {
  const Column From = Column::of(C.only());
  if (!From.hasClass() || From.Length == 0)
    return nullptr;
  const auto At = scratch<int>(From.Length);
  for (auto [Position, Each] : llvm::enumerate(At))
    Each = From.Length - 1 - static_cast<int>(Position);
  return picked(From, At);
}

} // namespace rcc::classes
