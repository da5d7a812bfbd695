#include "bridge/classes/Frames.h"

#include "bridge/classes/Numerals.h"
#include "bridge/classes/OwnClasses.h"

#include <algorithm>

namespace rcc::classes {
namespace {

/// The names for rows that had these numbers, which are protected.
SEXP labelsOfNumbers(SEXP Numbers) {
  const llvm::ArrayRef<int> Rows = integersOf(Numbers);
  if (llvm::is_contained(Rows, NA_INTEGER))
    return nullptr;
  if (std::ranges::adjacent_find(Rows, std::greater_equal()) == Rows.end())
    return Numbers;
  const auto [Least, Most] = std::ranges::minmax(Rows);
  const bool AreDense = Least >= 0 && Most / 8 < std::ssize(Rows);
  const auto Uses = scratch<int>(AreDense ? Most + 1 : Rows.size());
  const auto Earlier = scratch<int>(Rows.size());
  std::ranges::fill(Uses, 0);
  Numbering Sparse(AreDense ? 0 : Rows.size());
  for (auto [Row, Count] : llvm::zip(Rows, Earlier))
    Count = Uses[AreDense ? Row : Sparse.add(Row)]++;
  if (std::ranges::max(Earlier) == 0)
    return Numbers;
  SEXP Labels = PROTECT(Rf_allocVector(STRSXP, std::ssize(Rows)));
  for (auto [Position, Row, Count] : llvm::enumerate(Rows, Earlier))
    SET_STRING_ELT(Labels, Position, numeral(Row, Count));
  UNPROTECT(1);
  return Labels;
}

SEXP labelsOfRows(const Frame &From, Picks Rows) {
  SEXP Labels = PROTECT(From.IsCompact ? Rf_allocVector(INTSXP, std::ssize(Rows))
                                       : gathered(From.Stored, Rows));
  if (From.IsCompact && !Rows.empty())
    llvm::transform(Rows, INTEGER(Labels), [](int Row) { return Row + 1; });
  Labels = TYPEOF(Labels) == INTSXP ? labelsOfNumbers(Labels) : madeUnique(Labels, ".");
  UNPROTECT(1);
  return Labels;
}

} // namespace

Frame Frame::of(SEXP Value, bool MayHaveOthers) {
  if (!Value || TYPEOF(Value) != VECSXP || !Rf_isObject(Value) || Rf_isS4(Value))
    return {};
  Frame Found{Value};
  const bool Fits = allAttributes(Value, [&](SEXP Name, SEXP Attribute) {
    SEXP *Part = Name == R_NamesSymbol      ? &Found.Names
                 : Name == R_ClassSymbol    ? &Found.Class
                 : Name == R_RowNamesSymbol ? &Found.Stored
                                            : nullptr;
    if (!Part)
      return MayHaveOthers && Name != R_DimSymbol && Name != R_TspSymbol;
    *Part = Attribute;
    return !hasAttributes(Attribute);
  });
  if (!Fits || !Found.Names || !Found.Class || !Found.Stored ||
      classesNamed(Found.Class) != own::DataFrame || XLENGTH(Found.Class) != 1)
    return {};
  const bool AreNumbers = TYPEOF(Found.Stored) == INTSXP;
  if (!AreNumbers && TYPEOF(Found.Stored) != STRSXP)
    return {};
  Found.Width = LENGTH(Value);
  Found.Height = LENGTH(Found.Stored);
  Found.IsCompact = AreNumbers && Found.Height == 2 && INTEGER_ELT(Found.Stored, 0) == NA_INTEGER;
  const int Count = Found.IsCompact ? INTEGER_ELT(Found.Stored, 1) : Found.Height;
  if (Count == NA_INTEGER)
    return {};
  Found.Height = std::abs(Count);
  Found.IsAutomatic = Count <= 0;
  return Found;
}

Column Frame::column(int Position) const {
  const Column Found = Column::of(VECTOR_ELT(Data, Position));
  return Found.Length == Height ? Found : Column();
}

bool Frame::isNumbered() const {
  int Next = 1;
  return IsCompact || (TYPEOF(Stored) == INTSXP &&
                       llvm::all_of(integersOf(Stored), [&](int Row) { return Row == Next++; }));
}

bool areArgumentNames(SEXP Strings) {
  return areNames(Strings) && llvm::all_of(stringsOf(Strings), [](SEXP Each) {
           return isAscii(Each) &&
                  !llvm::is_contained(FrameOptions, std::string_view(textOf(Each)));
         });
}

SEXP explicitRows(const Frame &From) {
  SEXP Rows = PROTECT(From.rowNames());
  const bool AreFit =
      TYPEOF(Rows) == STRSXP ? areNames(Rows) : From.IsCompact || labelsOfNumbers(Rows) == Rows;
  UNPROTECT(1);
  return AreFit ? Rows : nullptr;
}

SEXP automaticRows(int Count) {
  SEXP Rows = Rf_allocVector(INTSXP, Count > 0 ? 2 : 0);
  if (Count > 0) {
    INTEGER(Rows)[0] = NA_INTEGER;
    INTEGER(Rows)[1] = -Count;
  }
  return Rows;
}

SEXP framed(SEXP List, SEXP Names, SEXP RowNames, Order How) {
  PROTECT(List);
  PROTECT(Names);
  PROTECT(RowNames);
  static SEXP Class = constantStrings({"data.frame"});
  Rf_setAttrib(List, R_NamesSymbol, Names);
  if (How == Order::ClassFirst)
    Rf_setAttrib(List, R_ClassSymbol, Class);
  Rf_setAttrib(List, R_RowNamesSymbol, RowNames);
  if (How == Order::ClassLast)
    Rf_setAttrib(List, R_ClassSymbol, Class);
  UNPROTECT(3);
  return List;
}

SEXP withAttributesOf(SEXP List, const Frame &Like, SEXP Names, SEXP RowNames, bool MovesRowNames) {
  allAttributes(Like.Data, [&](SEXP Name, SEXP Attribute) {
    if (Name == R_RowNamesSymbol && !MovesRowNames)
      Rf_setAttrib(List, Name, RowNames);
    else if (Name != R_ClassSymbol && Name != R_RowNamesSymbol)
      Rf_setAttrib(List, Name, Name == R_NamesSymbol ? Names : Attribute);
    return true;
  });
  if (MovesRowNames)
    Rf_setAttrib(List, R_RowNamesSymbol, RowNames);
  Rf_setAttrib(List, R_ClassSymbol, Like.Class);
  return List;
}

SEXP rowsOf(const Frame &From, Picks Rows, const Picks *Columns) {
  const int Width = Columns ? static_cast<int>(Columns->size()) : From.Width;
  SEXP Names = PROTECT(Columns ? gathered(From.Names, *Columns) : From.Names);
  if (Columns && !areDistinct(Names))
    return nullptr;
  SEXP List = PROTECT(Rf_allocVector(VECSXP, Width));
  for (int I = 0; I < Width; ++I) {
    const Column Each = From.column(Columns ? (*Columns)[I] : I);
    if (!Each)
      return nullptr;
    SET_VECTOR_ELT(List, I, picked(Each, Rows));
  }
  SEXP Labels = labelsOfRows(From, Rows);
  if (!Labels)
    return nullptr;
  PROTECT(Labels);
  return Columns ? framed(List, Names, Labels, Order::ClassLast)
                 : withAttributesOf(List, From, Names, Labels, /*MovesRowNames=*/true);
}

SEXP madeUnique(SEXP Labels, std::string_view Separator) {
  static SEXP MakeUnique = baseFunction("make.unique");
  if (TYPEOF(Labels) == STRSXP ? areDistinct(Labels) : Rf_any_duplicated(Labels, FALSE) == 0)
    return Labels;
  SEXP Texts = PROTECT(asText(Labels));
  SEXP Between = PROTECT(Rf_ScalarString(stringOf(Separator)));
  const bool ArePlain =
      llvm::all_of(stringsOf(Texts), [](SEXP Each) { return Each != NA_STRING && isAscii(Each); });
  SEXP Unique = ArePlain ? askR(MakeUnique, {{Texts}, {Between}}) : nullptr;
  UNPROTECT(2);
  return Unique;
}

} // namespace rcc::classes
