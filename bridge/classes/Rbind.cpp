// Rbind.cpp: data frames that are put together from rows.
#include "bridge/classes/FastFunctions.h"
#include "bridge/classes/Frames.h"
#include "bridge/classes/Levels.h"
#include "bridge/classes/Numerals.h"

#include "llvm/ADT/StringExtras.h"

namespace rcc::classes {
namespace {

/// An argument of `rbind()`: a data frame, or a list with one row.
struct Piece {
  SEXP Data, Names;
  Frame Whole;
  std::string_view Name;
  int Height;
};

SEXP joinedFactors(llvm::ArrayRef<Column> Parts, int Height) {
  SEXP Codes = PROTECT(Rf_allocVector(INTSXP, Height));
  Column Joined = Parts[0];
  std::size_t Most = 0;
  for (const Column &Each : Parts)
    Most += Each.Is == Column::Factor ? XLENGTH(Each.Detail) : 0;
  const auto Levels = scratch<SEXP>(Most);
  Numbering Known(Most);
  SEXP Latest = nullptr;
  llvm::MutableArrayRef<int> Renumbered;
  int *Next = INTEGER(Codes);
  for (const Column &Each : Parts) {
    if (Each.isText() && !Joined.isOrdered() && areComparable(Each.Data)) {
      for (SEXP Label : stringsOf(Each.Data)) {
        if (Label == NA_STRING || Known.find(Label) < 0)
          return nullptr;
        *Next++ = Known.find(Label) + 1;
      }
      continue;
    }
    if (Each.Is != Column::Factor || Each.isOrdered() != Joined.isOrdered() || !isSound(Each))
      return nullptr;
    if (!Latest || !areSameStrings(Latest, Each.Detail)) {
      Latest = Each.Detail;
      if (!areDistinct(Latest))
        return nullptr;
      Renumbered = scratch<int>(XLENGTH(Latest));
      for (auto [Number, Level] : llvm::zip(Renumbered, stringsOf(Latest)))
        Levels[Number = Known.add(Level)] = Level;
    }
    for (const int Code : integersOf(Each.Data))
      *Next++ = Code == NA_INTEGER ? Code : Renumbered[Code - 1] + 1;
  }
  if (Known.size() > XLENGTH(Joined.Detail)) {
    Joined.Detail = PROTECT(Rf_allocVector(STRSXP, Known.size()));
    for (int I = 0; I < Known.size(); ++I)
      SET_STRING_ELT(Joined.Detail, I, Levels[I]);
  }
  return dressed(Codes, Joined, Order::ClassLast);
}

SEXP joined(llvm::ArrayRef<Column> Parts, int Height) {
  const Column &First = Parts[0];
  if (First.Is == Column::Factor)
    return joinedFactors(Parts, Height);
  int Type = First.Type;
  for (const Column &Each : Parts)
    if (!Each.isAtomic() || !Each.isLike(First) || (Type = commonType(Type, Each.Type)) == NILSXP)
      return nullptr;
  SEXP All = PROTECT(Rf_allocVector(Type, Height));
  R_xlen_t Offset = 0;
  for (const Column &Each : Parts)
    copyInto(All, std::exchange(Offset, Offset + Each.Length), Each.Data);
  if (First.hasClass())
    SHALLOW_DUPLICATE_ATTRIB(All, First.Data);
  return All;
}

/// The column of `From` that goes below the one at `Wanted` in `First`.
Column columnBelow(const Piece &From, const Piece &First, int Wanted) {
  int Position = Wanted;
  if (From.Names && STRING_ELT(From.Names, Position) != STRING_ELT(First.Names, Position)) {
    const llvm::ArrayRef<SEXP> Names = stringsOf(From.Names);
    Position = llvm::find(Names, STRING_ELT(First.Names, Position)) - Names.begin();
    if (Position == std::ssize(Names))
      return {};
  }
  const Column Found = Column::of(VECTOR_ELT(From.Data, Position));
  // R takes no new levels from a list.
  const bool Fits =
      From.Whole || Found.Is != Column::Factor || Found.isLike(First.Whole.column(Wanted));
  return Found.Length == From.Height && Fits ? Found : Column();
}

SEXP withPrefix(std::string_view Prefix, SEXP Label) {
  const std::string_view Rest = textOf(Label);
  const auto Text = scratch<char>(Prefix.size() + 1 + Rest.size());
  char *Dot = llvm::copy(Prefix, Text.begin());
  *Dot = '.';
  llvm::copy(Rest, Dot + 1);
  return stringOf({Text.data(), Text.size()});
}

/// Pieces are numbered on, until one has a name or row names. From there on each keeps its own.
SEXP joinedRowNames(llvm::ArrayRef<Piece> Pieces, int Height) {
  const Piece *Labelled = llvm::find_if(Pieces, [](const Piece &Each) {
    return !Each.Name.empty() || (Each.Whole && !Each.Whole.isNumbered());
  });
  if (Labelled == Pieces.end())
    return automaticRows(Height);
  if (llvm::any_of(Pieces, [](const Piece &Each) { return !Each.Whole; }))
    return nullptr;
  const bool AreText = llvm::any_of(Pieces, [](const Piece &Each) {
    return !Each.Name.empty() || TYPEOF(Each.Whole.Stored) == STRSXP;
  });
  SEXP All = PROTECT(Rf_allocVector(AreText ? STRSXP : INTSXP, Height));
  int Offset = 0;
  auto Append = [&](const Piece &Each) -> SEXP {
    if (!Each.Name.empty() && Each.Height == 1) {
      SET_STRING_ELT(All, Offset, stringOf(Each.Name));
      return All;
    }
    SEXP Own =
        PROTECT(&Each < Labelled ? Rf_allocVector(INTSXP, Each.Height) : Each.Whole.rowNames());
    if (&Each < Labelled)
      llvm::copy(consecutive(Offset + 1, Each.Height), INTEGER(Own));
    Own = PROTECT(AreText ? asText(Own) : Own);
    copyInto(All, Offset, Own);
    for (int I = 0; I < Each.Height && !Each.Name.empty(); ++I) {
      if (SEXP Label = STRING_ELT(Own, I); Label == NA_STRING || !isAscii(Label))
        return nullptr;
      SET_STRING_ELT(All, Offset + I, withPrefix(Each.Name, STRING_ELT(Own, I)));
    }
    return All;
  };
  for (const Piece &Each : Pieces) {
    if (!tidily([&] { return Append(Each); }))
      return nullptr;
    Offset += Each.Height;
  }
  return madeUnique(All, "");
}

/// Whether R would take an argument of `rbind()` with this name for an option.
bool isOptionOfRbind(std::string_view Name) {
  return Name == "deparse.level" || Name == "make.row.names" || Name == "stringsAsFactors" ||
         Name == "factor.exclude";
}

} // namespace

SEXP bindRows(const Call &C) {
  if (llvm::none_of(C.Given, [](const Operand &Each) { return Rf_isObject(Each.Value); }))
    return nullptr;
  SEXP Held = PROTECT(Rf_allocVector(VECSXP, std::ssize(C.Given)));
  auto Pieces = scratch<Piece>(C.size());
  std::size_t Count = 0;
  std::int64_t Height = 0;
  for (const Operand &Each : C.Given) {
    if (isOptionOfRbind(Each.Name) || !llvm::isASCII(Each.Name))
      return nullptr;
    const Frame Whole = Frame::of(Each.Value);
    if (Each.Value == R_NilValue || (Whole && Whole.Width == 0))
      continue;
    if (Whole && Whole.Height == 0) {
      if (Whole.allColumns(&Column::isAtomic))
        continue;
      return nullptr;
    }
    Column Row = Whole ? Column() : Column::of(Each.Value, /*MayHaveNames=*/true);
    if (Row.Is == Column::Plain) { // Its names do not count.
      SEXP Elements = SET_VECTOR_ELT(Held, Count, bare(Row));
      Row = Column::of(SET_VECTOR_ELT(Held, Count, Rf_coerceVector(Elements, VECSXP)));
    }
    if (!Whole && (Row.Is != Column::List || Count == 0))
      return nullptr;
    const Piece &New =
        Pieces[Count++] = {Whole ? Whole.Data : Row.Data, Whole ? Whole.Names : Row.Names, Whole,
                           Each.Name, Whole ? Whole.Height : 1};
    Height += New.Height;
    if (XLENGTH(New.Data) != XLENGTH(Pieces[0].Data))
      return nullptr;
  }
  Pieces = Pieces.take_front(Count);
  if (Pieces.empty() || Height >= INT_MAX || !areNames(Pieces[0].Names))
    return nullptr;
  SEXP List = PROTECT(Rf_allocVector(VECSXP, Pieces[0].Whole.Width));
  const auto Parts = scratch<Column>(Count);
  for (int I = 0; I < Pieces[0].Whole.Width; ++I) {
    for (auto [Part, Each] : llvm::zip(Parts, Pieces))
      Part = columnBelow(Each, Pieces[0], I);
    SEXP New = tidily([&] { return joined(Parts, Height); });
    if (!New)
      return nullptr;
    SET_VECTOR_ELT(List, I, New);
  }
  SEXP RowNames = joinedRowNames(Pieces, Height);
  return RowNames ? withAttributesOf(List, Pieces[0].Whole, Pieces[0].Names, PROTECT(RowNames))
                  : nullptr;
}

} // namespace rcc::classes
