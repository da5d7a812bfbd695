// Factors.cpp: making factors, and reading them.
#include "bridge/classes/FastFunctions.h"
#include "bridge/classes/Levels.h"
#include "bridge/classes/Memo.h"
#include "bridge/classes/Numerals.h"

#include <algorithm>
#include <cmath>

namespace rcc::classes {
namespace {

Column soundFactor(SEXP Value) {
  const Column Found = Column::of(Value);
  return Found.Is == Column::Factor && isSound(Found) ? Found : Column();
}

/// `as.character()` of a plain vector without NA, if no two are then alike. It is protected.
SEXP asLevels(SEXP Value) {
  SEXP Texts = Column::of(Value).Is == Column::Plain ? PROTECT(asText(Value)) : nullptr;
  return Texts && areDistinct(Texts) ? Texts : nullptr;
}

/// Versions of R match numbers with levels either as they are, or as text.
bool matchesAsText(const Column &From, const Column &Levels) {
  auto AreSmall = [](const Column &Numbers) {
    constexpr double FirstWithExponent = 1e5;
    return llvm::all_of(doublesOf(Numbers.Data), [](double Each) {
      return R_IsNA(Each) || (Each == std::floor(Each) && std::fabs(Each) < FirstWithExponent);
    });
  };
  return !From.isNumbers() || !Levels.isNumbers() ||
         (From.Type == Levels.Type && From.Type != REALSXP) ||
         (From.Type != LGLSXP && Levels.Type != LGLSXP && AreSmall(From) && AreSmall(Levels));
}

bool holds(std::string_view Operator, int Left, int Right) {
  const bool OrEqual = Operator.size() == 2 && Operator[0] != '!';
  return Left == Right ? OrEqual : Operator[0] == '!' || Operator[0] == (Left < Right ? '<' : '>');
}

/// `match(Wanted, Table)`, with 0 for no match, for factors and strings. It is protected.
SEXP matchesOf(SEXP Wanted, SEXP Table) {
  const Column Keys = Column::of(Wanted), All = Column::of(Table);
  auto HasLabels = [](const Column &Each) { return Each.isText() || Each.Is == Column::Factor; };
  if (!HasLabels(Keys) || !HasLabels(All))
    return nullptr;
  auto Labels = [](const Column &Each) {
    return Each.isText() ? Each.Data : labelsOfFactor({.Given = Operand{Each.Data}});
  };
  SEXP Known = Labels(All);
  SEXP Sought = Known && areComparable(PROTECT(Known)) ? Labels(Keys) : nullptr;
  if (!Sought || !areComparable(PROTECT(Sought)))
    return nullptr;
  Numbering Numbers(All.Length);
  const auto Firsts = scratch<int>(All.Length);
  for (auto [Position, Each] : llvm::enumerate(stringsOf(Known)))
    if (const int Count = Numbers.size(); Numbers.add(Each) == Count)
      Firsts[Count] = static_cast<int>(Position) + 1;
  SEXP Found = PROTECT(Rf_allocVector(INTSXP, Keys.Length));
  for (auto [Position, Each] : llvm::enumerate(stringsOf(Sought))) {
    const int Number = Numbers.find(Each);
    INTEGER(Found)[Position] = Number < 0 ? 0 : Firsts[Number];
  }
  return Found;
}

} // namespace

SEXP factor(const Call &C) {
  const auto Given = C.match({"x", "levels", "labels", "ordered"}, 3);
  if (!Given)
    return nullptr;
  const auto [X, Levels, Labels, Ordered] = *Given;
  const Column From = Column::of(X);
  const std::optional<bool> IsOrdered = flagOf(Ordered, From.isOrdered());
  SEXP Texts = Levels && matchesAsText(From, Column::of(Levels)) ? asLevels(Levels) : nullptr;
  SEXP Codes = !Levels ? factorOf(From)
               : Texts ? codesAmong(From, Texts, /*MayLack=*/true)
                       : nullptr;
  if (!Codes || !IsOrdered)
    return nullptr;
  PROTECT(Codes);
  Texts = Levels ? Texts : Rf_getAttrib(Codes, R_LevelsSymbol);
  SEXP Shown = Labels ? asLevels(Labels) : Texts;
  return Shown && XLENGTH(Shown) == XLENGTH(Texts) ? withLevels(Codes, Shown, *IsOrdered) : nullptr;
}

SEXP asFactor(const Call &C) {
  const Column From = Column::of(C.only());
  return From.Is == Column::Factor ? From.Data : factorOf(From);
}

SEXP dropLevels(const Call &C) { return factorOf(soundFactor(C.only())); }

SEXP levels(const Call &C) {
  const Column From = Column::of(C.only(), /*MayHaveNames=*/true);
  if (From.Is != Column::Factor)
    return nullptr;
  return C.Name == "levels" ? From.Detail : Rf_ScalarInteger(LENGTH(From.Detail));
}

SEXP labelsOfFactor(const Call &C) {
  const Column From = soundFactor(C.only());
  if (!From)
    return nullptr;
  const auto At = scratch<int>(From.Length);
  llvm::transform(integersOf(From.Data), At.begin(),
                  [](int Code) { return Code == NA_INTEGER ? -1 : Code - 1; });
  return gathered(From.Detail, At);
}

SEXP compareFactors(const Call &C) {
  const Column Left = Column::of(C[0]), Right = Column::of(C[1]);
  const bool IsLeft = Left.Is == Column::Factor, Orders = C.Name != "==" && C.Name != "!=";
  const Column &Factor = IsLeft ? Left : Right, &Another = IsLeft ? Right : Left;
  if (Factor.Is != Column::Factor || !isSound(Factor) || (Orders && !Factor.isOrdered()) ||
      !(Another.isText() || Another.isLike(Factor)) || Left.Length == 0 || Right.Length == 0 ||
      (Left.Length != Right.Length && Left.Length != 1 && Right.Length != 1))
    return nullptr;
  SEXP Codes = codesAmong(Another, Factor.Detail, /*MayLack=*/!Orders);
  if (!Codes)
    return nullptr;
  // A string that is no level differs from all.
  const llvm::ArrayRef<int> Own = integersOf(Factor.Data), Theirs = integersOf(PROTECT(Codes));
  for (int I = 0; Another.isText() && I < Another.Length; ++I)
    if (Theirs[I] == NA_INTEGER && STRING_ELT(Another.Data, I) != NA_STRING)
      INTEGER(Codes)[I] = 0;
  const int Length = std::max(Left.Length, Right.Length);
  SEXP Result = Rf_allocVector(LGLSXP, Length);
  const bool ByOrder[] = {holds(C.Name, IsLeft ? 0 : 2, 1), holds(C.Name, 1, 1),
                          holds(C.Name, IsLeft ? 2 : 0, 1)};
  int *Next = LOGICAL(Result);
  for (int I = 0; I < Length; ++I) {
    const int First = Own[Own.size() == 1 ? 0 : I], Second = Theirs[Theirs.size() == 1 ? 0 : I];
    Next[I] = First == NA_INTEGER || Second == NA_INTEGER
                  ? NA_LOGICAL
                  : ByOrder[(First >= Second) + (First > Second)];
  }
  return Result;
}

SEXP matchLabels(const Call &C) {
  const auto Given = C.match({"x", "table"});
  SEXP Found = Given && (*Given)[1] ? matchesOf((*Given)[0], (*Given)[1]) : nullptr;
  if (!Found)
    return nullptr;
  const bool IsTest = C.Name == "%in%";
  SEXP Result = Rf_allocVector(IsTest ? LGLSXP : INTSXP, XLENGTH(Found));
  for (auto [Position, Each] : llvm::enumerate(integersOf(Found)))
    INTEGER(Result)[Position] = IsTest ? Each > 0 : Each > 0 ? Each : NA_INTEGER;
  return Result;
}

// R spells the intervals, once for each set of breaks.
SEXP cut(const Call &C) {
  const auto Given =
      C.match({"x", "breaks", "labels", "include.lowest", "right", "dig.lab", "ordered_result"});
  if (!Given)
    return nullptr;
  const auto [X, Breaks, Labels, Lowest, Right, Digits, Ordered] = *Given;
  const Column Numbers = Column::of(X, /*MayHaveNames=*/true);
  const Column Edges = Column::of(Breaks, /*MayHaveNames=*/true);
  const std::optional<bool> IsClosed = flagOf(Lowest, false), IsRight = flagOf(Right, true);
  if (!Numbers.isNumbers() || Numbers.Type == LGLSXP || !Edges.isNumbers() || Edges.Length < 2 ||
      !IsClosed || !IsRight)
    return nullptr;
  const llvm::ArrayRef<double> Bounds = doublesOf(Breaks);
  if (std::ranges::adjacent_find(Bounds, [](double A, double B) { return !(A < B); }) !=
      Bounds.end())
    return nullptr;
  static Memo Known;
  static SEXP Decimal = Rf_install("OutDec"), Penalty = Rf_install("scipen");
  const auto Others = scratch<Operand>(C.size());
  llvm::copy(C.Given, Others.begin());
  Others[0].Value = PROTECT(Rf_allocVector(REALSXP, 0));
  SEXP Question = PROTECT(callOf(R_NilValue, Others));
  SEXP Key = PROTECT(Rf_list3(CDR(Question), Rf_GetOption1(Decimal), Rf_GetOption1(Penalty)));
  SEXP Empty = PROTECT(Known.answer(Key, [&] { return askR(C.Function, Others); }));
  const Column Like = Column::of(Empty); // A plain vector, if codes are asked for.
  if (Like.Type != INTSXP || (Like.Detail && LENGTH(Like.Detail) != Edges.Length - 1))
    return nullptr;
  const llvm::ArrayRef<double> All = doublesOf(X);
  SEXP Codes = PROTECT(Rf_allocVector(INTSXP, Numbers.Length));
  for (auto [Position, Each] : llvm::enumerate(All)) {
    int Code = (*IsRight ? llvm::lower_bound(Bounds, Each) : llvm::upper_bound(Bounds, Each)) -
               Bounds.begin();
    if (*IsClosed && Each == (*IsRight ? Bounds.front() : Bounds.back()))
      Code += *IsRight ? 1 : -1;
    INTEGER(Codes)
    [Position] = std::isnan(Each) || Code < 1 || Code >= Edges.Length ? NA_INTEGER : Code;
  }
  SHALLOW_DUPLICATE_ATTRIB(Codes, Empty);
  return Codes;
}

} // namespace rcc::classes
