#include "bridge/classes/Levels.h"
#include "bridge/classes/Numerals.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace rcc::classes {
namespace {

/// A vector as its distinct values, and a code from 0 for each element. That of NA is -1.
struct Distinct {
  llvm::MutableArrayRef<int> Codes;
  SEXP Values; ///< They are protected.
};

Distinct distinctIn(const Column &From) {
  const auto Codes = scratch<int>(From.Length), Firsts = scratch<int>(From.Length);
  Numbering Seen(From.Length);
  auto Number = [&](auto Elements, auto IsNa, auto KeyOf) {
    for (int I = 0; I < From.Length; ++I) {
      const int Count = Seen.size();
      Codes[I] = IsNa(Elements[I]) ? -1 : Seen.add(KeyOf(Elements[I]));
      if (Codes[I] == Count)
        Firsts[Count] = I;
    }
  };
  if (From.Type == STRSXP)
    Number(stringsOf(From.Data), [](SEXP Each) { return Each == NA_STRING; }, std::identity());
  else if (From.Type == REALSXP)
    Number(
        doublesOf(From.Data), [](double Each) { return std::isnan(Each) && R_IsNA(Each); },
        [](double Each) { return std::bit_cast<std::uint64_t>(Each + 0.0); });
  else
    Number(integersOf(From.Data), [](int Each) { return Each == NA_INTEGER; }, std::identity());
  return {Codes, PROTECT(gathered(From.Data, Firsts.take_front(Seen.size())))};
}

/// `as.character()` of distinct values of `From`. It is protected.
SEXP spelled(SEXP Values, const Column &From) {
  if (From.Is != Column::Factor)
    return PROTECT(asText(Values));
  const auto At = scratch<int>(XLENGTH(Values));
  llvm::transform(integersOf(Values), At.begin(), [](int Code) { return Code - 1; });
  return PROTECT(gathered(From.Detail, At));
}

bool hasLabels(const Column &From) {
  return From.Is == Column::Plain || (From.Is == Column::Factor && isSound(From));
}

/// The code of each element, where `ByValue` has that of each distinct value.
SEXP recoded(const Distinct &Parts, llvm::ArrayRef<int> ByValue) {
  SEXP Codes = Rf_allocVector(INTSXP, std::ssize(Parts.Codes));
  if (!Parts.Codes.empty())
    llvm::transform(Parts.Codes, INTEGER(Codes),
                    [&](int Code) { return Code < 0 ? NA_INTEGER : ByValue[Code]; });
  return Codes;
}

} // namespace

bool isSound(const Column &Factor) {
  const int Count = LENGTH(Factor.Detail);
  return llvm::all_of(integersOf(Factor.Data),
                      [&](int Code) { return Code == NA_INTEGER || (Code >= 1 && Code <= Count); });
}

SEXP factorOf(const Column &From) {
  if (!hasLabels(From))
    return nullptr;
  const Distinct Parts = distinctIn(From);
  const int Count = LENGTH(Parts.Values);
  if (From.Type == STRSXP
          ? !areComparable(Parts.Values)
          : llvm::any_of(doublesOf(Parts.Values), [](double Each) { return std::isnan(Each); }))
    return nullptr;
  const auto Sorted = scratch<int>(Count), Ranks = scratch<int>(Count);
  if (From.Type == STRSXP) {
    R_orderVector1(Sorted.data(), Count, Parts.Values, TRUE, FALSE); // By R's collation.
  } else {
    std::iota(Sorted.begin(), Sorted.end(), 0);
    std::ranges::sort(Sorted, {},
                      [Numbers = doublesOf(Parts.Values)](int Each) { return Numbers[Each]; });
  }
  for (int I = 0; I < Count; ++I)
    Ranks[Sorted[I]] = I + 1;
  SEXP Levels = spelled(PROTECT(gathered(Parts.Values, Sorted)), From);
  // Numbers that differ may be spelled alike.
  return areDistinct(Levels) ? withLevels(recoded(Parts, Ranks), Levels, From.isOrdered())
                             : nullptr;
}

Column groupsOf(SEXP From) {
  const Column Given = Column::of(From, /*MayHaveNames=*/true);
  if (Given.Is == Column::Factor)
    return isSound(Given) && areDistinct(Given.Detail) ? Given : Column();
  SEXP Made = factorOf(Given);
  return Made ? Column::of(PROTECT(Made)) : Column();
}

SEXP codesAmong(const Column &From, SEXP Levels, bool MayLack) {
  if (!hasLabels(From) || !areDistinct(Levels))
    return nullptr;
  const Distinct Parts = distinctIn(From);
  const llvm::ArrayRef<SEXP> Labels = stringsOf(spelled(Parts.Values, From));
  Numbering Known(XLENGTH(Levels));
  for (SEXP Level : stringsOf(Levels))
    Known.add(Level);
  const auto Found = scratch<int>(Labels.size());
  for (auto [Code, Label] : llvm::zip(Found, Labels)) {
    Code = Known.find(Label) + 1;
    if (!isComparable(Label) || (Code == 0 && !MayLack))
      return nullptr;
    Code = Code == 0 ? NA_INTEGER : Code;
  }
  return recoded(Parts, Found);
}

SEXP withLevels(SEXP Codes, SEXP Levels, bool IsOrdered) {
  PROTECT(Codes);
  static SEXP Unordered = constantStrings({"factor"});
  static SEXP Ordered = constantStrings({"ordered", "factor"});
  UNPROTECT(1);
  return dressed(Codes,
                 {.Is = Column::Factor, .Class = IsOrdered ? Ordered : Unordered, .Detail = Levels},
                 Order::ClassLast);
}

} // namespace rcc::classes
