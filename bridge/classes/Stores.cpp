// Stores.cpp: stores into data frames, factors and dates. Each gives a copy, as R's methods do.
#include "bridge/classes/FastFunctions.h"
#include "bridge/classes/Frames.h"
#include "bridge/classes/Levels.h"

namespace rcc::classes {
namespace {

bool isLogicalNa(const Column &Value) {
  return Value.Type == LGLSXP && Value.Length == 1 && LOGICAL_ELT(Value.Data, 0) == NA_LOGICAL;
}

/// The elements that storing `Value` puts into `Target`; null if R would convert them, or warn.
SEXP elementsFor(const Column &Target, const Column &Value) {
  if (Target.Is == Column::Factor)
    return Value.Type == REALSXP ? nullptr : codesAmong(Value, Target.Detail);
  if (Target.isText() && isLogicalNa(Value))
    return Rf_ScalarString(NA_STRING);
  const bool Fits = Target.Is == Column::Time ? Value.Is == Column::Time : Target.isLike(Value);
  return Target.isAtomic() && Fits && commonType(Target.Type, Value.Type) != NILSXP ? Value.Data
                                                                                    : nullptr;
}

/// A copy of `From` in a type that may be wider, with NA for any more elements.
SEXP widened(const Column &From, int Type, int Length) {
  SEXP Copy = PROTECT(Rf_allocVector(Type, Length));
  copyInto(Copy, 0, From.Data);
  for (int I = From.Length; I < Length; ++I)
    if (Type == STRSXP)
      SET_STRING_ELT(Copy, I, NA_STRING);
    else if (Type == REALSXP)
      REAL(Copy)[I] = NA_REAL;
    else
      INTEGER(Copy)[I] = NA_INTEGER;
  if (Length > From.Length || From.Is == Column::Factor)
    dressed(Copy, From, Order::ClassLast);
  else if (From.hasClass())
    SHALLOW_DUPLICATE_ATTRIB(Copy, From.Data);
  UNPROTECT(1);
  return Copy;
}

/// `Target[At] <- Value`, in a copy of this length.
SEXP stored(const Column &Target, Picks At, const Column &Value, int Length) {
  const bool IsScalar = Value.Length == 1;
  SEXP New = IsScalar || (Value.Length == std::ssize(At) && !At.empty())
                 ? elementsFor(Target, Value)
                 : nullptr;
  if (!New)
    return nullptr;
  PROTECT(New);
  const int Type = commonType(Target.Type, TYPEOF(New));
  if (At.empty() && Type != Target.Type) // R does not always widen it for nothing.
    return nullptr;
  SEXP Copy = PROTECT(widened(Target, Type, Length));
  auto Scatter = [&](auto Elements, auto Set) {
    for (auto [Position, Each] : llvm::enumerate(At))
      Set(Copy, Each, Elements[IsScalar ? 0 : Position]);
  };
  if (Type == STRSXP)
    Scatter(stringsOf(New), SET_STRING_ELT);
  else if (Type == REALSXP)
    Scatter(doublesOf(New), SET_REAL_ELT);
  else
    Scatter(integersOf(New), Type == INTSXP ? SET_INTEGER_ELT : SET_LOGICAL_ELT);
  UNPROTECT(2);
  return Copy;
}

/// The part of `Value` that goes to the column at `Position`, of `Width` that have `Height` rows.
Column shareOf(SEXP Value, int Position, int Width, int Height) {
  const Column Whole = Column::of(Value, /*MayHaveNames=*/true);
  if (Whole.Is == Column::List || Frame::of(Value))
    return XLENGTH(Value) == Width ? Column::of(VECTOR_ELT(Value, Position), /*MayHaveNames=*/true)
                                   : Column();
  if (Width == 1 || (Whole.Is == Column::Plain && Whole.Length == 1))
    return Whole;
  if (Whole.Is != Column::Plain || Whole.Length != R_xlen_t{Width} * Height)
    return {};
  return Column::of(PROTECT(gathered(Value, consecutive(Position * Height, Height))));
}

/// `Into[RowSubscript, ColumnSubscript] <- Value`, for columns that exist and at most one new row.
SEXP withCells(const Frame &Into, SEXP RowSubscript, SEXP ColumnSubscript, SEXP Value) {
  const bool Grows = wholeOf(RowSubscript) == Into.Height + 1;
  const int Height = Into.Height + Grows;
  const std::optional<Picks> Rows =
      Grows ? consecutive(Into.Height, 1) : positionsOf(RowSubscript, Into.Height, Into.Stored);
  const std::optional<Picks> Columns = ColumnSubscript == R_MissingArg
                                           ? consecutive(0, Into.Width)
                                           : positionsOf(ColumnSubscript, Into.Width, Into.Names);
  auto IsPartial = [](SEXP Subscript, int Extent) {
    return TYPEOF(Subscript) == LGLSXP && XLENGTH(Subscript) != Extent;
  };
  // R has rules of its own for a subscript that is empty, or has a 0 in it.
  auto HasZero = [](SEXP Subscript) {
    return Rf_isNumeric(Subscript) && !Rf_isLogical(Subscript) &&
           llvm::any_of(doublesOf(Subscript), [](double Each) { return Each >= 0 && Each < 1; });
  };
  if (!Rows || !Columns || Columns->empty() || Rf_xlength(RowSubscript) == 0 ||
      HasZero(ColumnSubscript) || Height == 0 || IsPartial(RowSubscript, Into.Height) ||
      IsPartial(ColumnSubscript, Into.Width) ||
      (Grows && !(Into.isNumbered() && Into.allColumns(&Column::isAtomic))))
    return nullptr;
  SEXP List = PROTECT(Rf_allocVector(VECSXP, Into.Width));
  for (int I = 0; I < std::ssize(*Columns); ++I) {
    const int Position = (*Columns)[I];
    SEXP New = VECTOR_ELT(List, Position) != R_NilValue ? nullptr : tidily([&] {
      const Column Share = shareOf(Value, I, std::ssize(*Columns), std::ssize(*Rows));
      return stored(Into.column(Position), *Rows, Share, Height);
    });
    if (!New)
      return nullptr;
    SET_VECTOR_ELT(List, Position, New);
  }
  for (int I = 0; I < Into.Width; ++I)
    if (SEXP Old = VECTOR_ELT(Into.Data, I); VECTOR_ELT(List, I) == R_NilValue)
      SET_VECTOR_ELT(List, I, Grows ? widened(Into.column(I), TYPEOF(Old), Height) : Old);
  SEXP RowNames = PROTECT(Grows ? Rf_allocVector(INTSXP, Height) : Into.Stored);
  if (Grows)
    llvm::copy(consecutive(1, Height), INTEGER(RowNames));
  return withAttributesOf(List, Into, Into.Names, RowNames);
}

/// What a data frame of this height makes of a value for a whole column.
SEXP wholeColumn(SEXP Value, int Height) {
  const Column New = Column::of(Value, /*MayHaveNames=*/true);
  if (!New.isAtomic() || (New.Names && New.hasClass()))
    return nullptr;
  if (New.Length == Height)
    return New.Names ? bare(New) : Value;
  return New.Length > 0 && Height > 0 && Height % New.Length == 0 ? recycled(New, Height) : nullptr;
}

/// `Into[[Subscript]] <- Value`. `[<-` differs in the order of the attributes.
SEXP withColumn(const Frame &Into, SEXP Subscript, SEXP Value, bool IsByBracket) {
  const std::optional<std::string_view> Name = asciiTextOf(Subscript);
  const llvm::ArrayRef<SEXP> Old = stringsOf(Into.Names);
  const int Position = Name ? llvm::find(Old, STRING_ELT(Subscript, 0)) - Old.begin()
                            : wholeOf(Subscript).value_or(0) - 1;
  const bool Adds = Position == Into.Width, Removes = Value == R_NilValue;
  if (Position < 0 || (Name ? Name->empty() : Position >= Into.Width) || Into.Width == 0 ||
      (Removes && (Adds || IsByBracket)) || !areDistinct(Into.Names) ||
      (IsByBracket && Into.Height == 0))
    return nullptr;
  SEXP New = Removes ? Value : wholeColumn(Value, Into.Height);
  if (!New)
    return nullptr;
  PROTECT(New);
  const auto At = scratch<int>(Into.Width + Adds - Removes);
  for (int I = 0; I < std::ssize(At); ++I)
    At[I] = I == Position && !Removes ? -1 : I + (Removes && I >= Position);
  SEXP List = PROTECT(gathered(Into.Data, At));
  SEXP Names = PROTECT(Adds || Removes ? gathered(Into.Names, At) : Into.Names);
  if (!Removes)
    SET_VECTOR_ELT(List, Position, New);
  if (Adds)
    SET_STRING_ELT(Names, Position, STRING_ELT(Subscript, 0));
  if (Adds && IsByBracket)
    Rf_setAttrib(List, R_RowNamesSymbol, Into.Stored);
  if (Adds || Removes)
    Rf_setAttrib(List, R_NamesSymbol, Names);
  return withAttributesOf(List, Into, Names, Into.Stored);
}

bool isStore(const Call &C) {
  return C.size() >= 3 && !Call{.Given = C.Given.drop_back()}.hasNames() &&
         (C.Given.back().Name.empty() || C.Given.back().Name == "value");
}

} // namespace

SEXP store(const Call &C) {
  if (!isStore(C))
    return nullptr;
  SEXP Value = C.Given.back().Value;
  if (const Frame Into = Frame::of(C[0])) {
    if (C.size() == 3 || (C.size() == 4 && C[1] == R_MissingArg))
      return withColumn(Into, C[C.size() - 2], Value, /*IsByBracket=*/true);
    return C.size() == 4 ? withCells(Into, C[1], C[2], Value) : nullptr;
  }
  const Column Into = Column::of(C[0]);
  const auto At = Into.hasClass() && C.size() == 3 ? positionsOf(C[1], Into.Length) : std::nullopt;
  return At ? stored(Into, *At, Column::of(Value, /*MayHaveNames=*/true), Into.Length) : nullptr;
}

SEXP storeItem(const Call &C) {
  const Frame Into = isStore(C) && C.size() == 3 ? Frame::of(C[0]) : Frame();
  return Into && (C.Name == "[[<-" || asciiTextOf(C[1]))
             ? withColumn(Into, C[1], C[2], /*IsByBracket=*/false)
             : nullptr;
}

SEXP storeNames(const Call &C) {
  const auto Given = C.match({"x", "value"});
  const Frame Into = Given ? Frame::of(C[0]) : Frame();
  if (!Into || !(*Given)[1])
    return nullptr;
  const bool AreOfRows = C.Name.starts_with("row");
  const Column New = Column::of((*Given)[1]);
  const bool AreText = New.isText() && New.Length == (AreOfRows ? Into.Height : Into.Width) &&
                       New.Length > 0 && areNames(New.Data);
  if (const bool Resets = AreOfRows && (*Given)[1] == R_NilValue; !AreText && !Resets)
    return nullptr;
  SEXP List = PROTECT(gathered(Into.Data, consecutive(0, Into.Width)));
  SHALLOW_DUPLICATE_ATTRIB(List, Into.Data);
  Rf_setAttrib(List, AreOfRows ? R_RowNamesSymbol : R_NamesSymbol,
               PROTECT(AreText ? New.Data : automaticRows(Into.Height)));
  return List;
}

} // namespace rcc::classes
