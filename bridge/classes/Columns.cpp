#include "bridge/classes/Columns.h"

#include "bridge/classes/OwnClasses.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace rcc::classes {
namespace {

SEXP detailSymbol(Column::Kind Is) {
  static SEXP Zone = Rf_install("tzone"), Units = Rf_install("units");
  return Is == Column::Factor ? R_LevelsSymbol
         : Is == Column::Time ? Zone
         : Is == Column::Span ? Units
                              : nullptr;
}

Column::Kind kindOf(SEXP Class) {
  const ClassSet All = classesNamed(Class);
  if ((All & own::Foreign) != 0 || std::popcount(All) != XLENGTH(Class))
    return Column::Other;
  auto StartsWith = [&](llvm::StringRef Name) { return textOf(STRING_ELT(Class, 0)) == Name; };
  if (All == own::Factor || (All == (own::Ordered | own::Factor) && StartsWith("ordered")))
    return Column::Factor;
  if (All == (own::Compact | own::Time) && StartsWith("POSIXct"))
    return Column::Time;
  return All == own::Date ? Column::Date : All == own::Span ? Column::Span : Column::Other;
}

bool isPlainText(SEXP Value) { return TYPEOF(Value) == STRSXP && !hasAttributes(Value); }

template <typename Item, typename Reader>
void gather(Item *To, SEXP From, Picks At, Item Missing, Reader Read) {
  const auto *Items = static_cast<const Item *>(DATAPTR_OR_NULL(From));
  for (const int Each : At)
    *To++ = Each < 0 ? Missing : Items ? Items[Each] : Read(From, Each);
}

std::optional<Picks> positionsOfMask(llvm::ArrayRef<int> Mask, int Extent) {
  const int Length = static_cast<int>(Mask.size());
  if (Length > Extent || (Length == 0 && Extent > 0) || llvm::is_contained(Mask, NA_LOGICAL))
    return std::nullopt;
  const auto At = scratch<int>(Extent + 1);
  int Count = 0;
  for (int I = 0, Next = 0; I < Extent; ++I, Next = Next + 1 == Length ? 0 : Next + 1) {
    At[Count] = I;
    Count += Mask[Next] != 0;
  }
  return At.take_front(Count);
}

template <typename Number>
std::optional<Picks> positionsOfNumbers(llvm::ArrayRef<Number> Numbers, int Extent) {
  const auto At = scratch<int>(Numbers.size());
  int Count = 0;
  bool Excludes = false;
  for (const Number Each : Numbers) {
    // The integer NA is the least of all. R versions disagree about -0.5.
    if (!(Each > INT_MIN && Each <= Extent) || (Each < 0 && std::trunc(Each) == 0))
      return std::nullopt;
    Excludes |= Each < 0;
    if (Each >= 1)
      At[Count++] = static_cast<int>(Each) - 1;
  }
  if (!Excludes)
    return At.take_front(Count);
  if (Count > 0)
    return std::nullopt;
  const auto Mask = scratch<int>(Extent);
  std::ranges::fill(Mask, 1);
  for (const Number Each : Numbers)
    if (const int Position = -static_cast<int>(Each); Position >= 1 && Position <= Extent)
      Mask[Position - 1] = 0;
  return positionsOfMask(Mask, Extent);
}

} // namespace

// ---- Columns

Column Column::of(SEXP Value, bool MayHaveNames) {
  const int Type = Value ? TYPEOF(Value) : NILSXP;
  if ((Type != REALSXP && Type != INTSXP && Type != STRSXP && Type != LGLSXP && Type != VECSXP) ||
      XLENGTH(Value) >= INT_MAX)
    return {};
  Column Found{Type == VECSXP ? List : Plain, Type, static_cast<int>(XLENGTH(Value)), Value};
  SEXP DetailName = nullptr;
  const bool Fits = allAttributes(Value, [&](SEXP Name, SEXP Attribute) {
    if (Name == R_ClassSymbol) {
      Found.Class = Attribute;
    } else if (Name == R_NamesSymbol) {
      Found.Names = Attribute;
    } else {
      Found.Detail = Attribute;
      return !std::exchange(DetailName, Name) && isPlainText(Attribute);
    }
    return isPlainText(Attribute);
  });
  if (!Fits || (Found.Names && !MayHaveNames))
    return {};
  if (!Found.Class)
    return DetailName ? Column() : Found;
  Found.Is = kindOf(Found.Class);
  const bool HasDetail = DetailName == detailSymbol(Found.Is) || (Found.Is == Time && !DetailName);
  const bool IsWellMade = Found.Is == Factor ? Type == INTSXP
                                             : (Type == INTSXP || Type == REALSXP) &&
                                                   (!DetailName || XLENGTH(Found.Detail) == 1);
  return Found && HasDetail && IsWellMade && !Rf_isS4(Value) ? Found : Column();
}

bool Column::isLike(const Column &Another) const {
  return Is == Another.Is && isOrdered() == Another.isOrdered() &&
         (Detail == Another.Detail ||
          (Detail && Another.Detail && areSameStrings(Detail, Another.Detail)));
}

SEXP dressed(SEXP Vector, const Column &Like, Order How) {
  if (!Like.Class)
    return Vector;
  PROTECT(Vector);
  if (How == Order::ClassFirst)
    Rf_setAttrib(Vector, R_ClassSymbol, Like.Class);
  if (Like.Detail)
    Rf_setAttrib(Vector, detailSymbol(Like.Is), Like.Detail);
  if (How == Order::ClassLast)
    Rf_setAttrib(Vector, R_ClassSymbol, Like.Class);
  UNPROTECT(1);
  return Vector;
}

SEXP bare(const Column &From) {
  if (!hasAttributes(From.Data))
    return From.Data;
  SEXP Copy = PROTECT(Rf_allocVector(From.Type, From.Length));
  copyInto(Copy, 0, From.Data);
  UNPROTECT(1);
  return Copy;
}

SEXP gathered(SEXP From, Picks At) {
  const int Type = TYPEOF(From);
  SEXP To = PROTECT(Rf_allocVector(Type, std::ssize(At)));
  if (At.empty()) {
  } else if (Type == REALSXP) {
    gather(REAL(To), From, At, NA_REAL, REAL_ELT);
  } else if (Type == INTSXP) {
    gather(INTEGER(To), From, At, NA_INTEGER, INTEGER_ELT);
  } else if (Type == LGLSXP) {
    gather(LOGICAL(To), From, At, NA_LOGICAL, LOGICAL_ELT);
  } else if (Type == STRSXP) {
    for (auto [Position, Each] : llvm::enumerate(At))
      SET_STRING_ELT(To, Position, Each < 0 ? NA_STRING : STRING_ELT(From, Each));
  } else {
    for (auto [Position, Each] : llvm::enumerate(At))
      SET_VECTOR_ELT(To, Position, Each < 0 ? R_NilValue : VECTOR_ELT(From, Each));
  }
  UNPROTECT(1);
  return To;
}

SEXP picked(const Column &From, Picks At) {
  return dressed(gathered(From.Data, At), From,
                 From.Is == Column::Factor ? Order::ClassLast : Order::ClassFirst);
}

SEXP recycled(const Column &From, int Length) {
  const auto At = scratch<int>(Length);
  for (int I = 0; I < Length; ++I)
    At[I] = From.Length == 1 ? 0 : I % From.Length;
  return dressed(gathered(From.Data, At), From, Order::ClassFirst);
}

int commonType(int First, int Second) {
  return First == Second || std::max(First, Second) <= REALSXP ? std::max(First, Second) : NILSXP;
}

void copyInto(SEXP To, R_xlen_t Offset, SEXP From) {
  const R_xlen_t Length = XLENGTH(From);
  if (Length == 0)
    return;
  if (TYPEOF(To) == STRSXP)
    for (SEXP Each : stringsOf(From))
      SET_STRING_ELT(To, Offset++, Each);
  else if (TYPEOF(To) == VECSXP)
    for (R_xlen_t I = 0; I < Length; ++I)
      SET_VECTOR_ELT(To, Offset + I, VECTOR_ELT(From, I));
  else if (TYPEOF(To) != REALSXP)
    llvm::copy(integersOf(From), INTEGER(To) + Offset);
  else if (TYPEOF(From) == REALSXP)
    std::copy_n(REAL_RO(From), Length, REAL(To) + Offset);
  else
    llvm::transform(integersOf(From), REAL(To) + Offset,
                    [](int Each) { return Each == NA_INTEGER ? NA_REAL : Each; });
}

llvm::ArrayRef<double> doublesOf(SEXP Vector) {
  const std::size_t Length = XLENGTH(Vector);
  if (TYPEOF(Vector) == REALSXP)
    return {Length > 0 ? REAL_RO(Vector) : nullptr, Length};
  const auto Numbers = scratch<double>(Length);
  llvm::transform(integersOf(Vector), Numbers.begin(),
                  [](int Each) { return Each == NA_INTEGER ? NA_REAL : Each; });
  return Numbers;
}

// ---- Subscripts

Picks consecutive(int First, int Count) {
  const auto At = scratch<int>(Count);
  std::iota(At.begin(), At.end(), First);
  return At;
}

std::optional<Picks> positionsOf(SEXP Subscript, int Extent) {
  const Column Given = Column::of(Subscript, /*MayHaveNames=*/true);
  if (!Given.isNumbers())
    return std::nullopt;
  return Given.Type == LGLSXP   ? positionsOfMask(integersOf(Subscript), Extent)
         : Given.Type == INTSXP ? positionsOfNumbers(integersOf(Subscript), Extent)
                                : positionsOfNumbers(doublesOf(Subscript), Extent);
}

std::optional<Picks> positionsOf(SEXP Subscript, int Extent, SEXP Labels) {
  constexpr R_xlen_t MostSearched = 64;
  if (TYPEOF(Subscript) != STRSXP)
    return positionsOf(Subscript, Extent);
  if (!isPlainText(Subscript) || TYPEOF(Labels) != STRSXP || XLENGTH(Subscript) > MostSearched)
    return std::nullopt;
  const llvm::ArrayRef<SEXP> All = stringsOf(Labels);
  const auto At = scratch<int>(XLENGTH(Subscript));
  for (auto [Position, Key] : llvm::zip(At, stringsOf(Subscript))) {
    Position = static_cast<int>(llvm::find(All, Key) - All.begin());
    if (Position == Extent || Key == NA_STRING || Key == R_BlankString ||
        !(isAscii(Key) || (isComparable(Key) && areComparable(Labels))))
      return std::nullopt;
  }
  return At;
}

// ---- Strings

bool areComparable(SEXP Strings) { return llvm::all_of(stringsOf(Strings), isComparable); }

bool areDistinct(SEXP Strings) {
  constexpr std::size_t Few = 32;
  const llvm::ArrayRef<SEXP> All = stringsOf(Strings);
  if (!areComparable(Strings) || llvm::is_contained(All, NA_STRING))
    return false;
  if (All.size() <= Few)
    return llvm::all_of(All, [&](const SEXP &Each) { return llvm::find(All, Each) == &Each; });
  Numbering Seen(All.size());
  for (SEXP Each : All)
    Seen.add(Each);
  return Seen.size() == std::ssize(All);
}

bool areNames(SEXP Strings) {
  return areDistinct(Strings) && !llvm::is_contained(stringsOf(Strings), R_BlankString);
}

bool areSameStrings(SEXP First, SEXP Second) {
  return First == Second || stringsOf(First) == stringsOf(Second);
}

// ---- Numbering

Numbering::Numbering(std::size_t MostKeys) {
  constexpr std::size_t Usual = 32;
  resize(std::bit_ceil(2 * std::min(MostKeys, Usual) + 2));
}

void Numbering::resize(std::size_t Size) {
  const llvm::ArrayRef<Slot> Old = std::exchange(Slots, scratch<Slot>(Size));
  std::ranges::fill(Slots, Slot{0, -1});
  for (const Slot &Each : Old)
    if (Each.Number >= 0)
      slotOf(Each.Key) = Each;
}

Numbering::Slot &Numbering::slotOf(std::uint64_t Key) const {
  constexpr std::uint64_t Golden = 0x9E3779B97F4A7C15;
  const std::size_t Mask = Slots.size() - 1;
  std::size_t At = (Key ^ (Key >> 32U)) * Golden >> std::countl_zero(Mask);
  while (Slots[At].Number >= 0 && Slots[At].Key != Key)
    At = (At + 1) & Mask;
  return Slots[At];
}

int Numbering::add(std::uint64_t Key) {
  Slot &Found = slotOf(Key);
  if (Found.Number >= 0)
    return Found.Number;
  Found = {Key, Count++};
  if (2 * static_cast<std::size_t>(Count) >= Slots.size())
    resize(4 * Slots.size());
  return Count - 1;
}

} // namespace rcc::classes
