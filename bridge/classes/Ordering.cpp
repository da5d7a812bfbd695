// Ordering.cpp: sorting factors, dates and tables, and finding what is repeated in them.
#include "bridge/classes/FastFunctions.h"
#include "bridge/classes/Frames.h"
#include "bridge/classes/Levels.h"
#include "bridge/classes/OwnClasses.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace rcc::classes {
namespace {

/// R's radix sort wins from here on.
constexpr int MostSorted = 400;

/// The positions in the order of these keys, with NA last.
std::optional<Picks> orderOf(llvm::ArrayRef<Operand> Keys, bool Descends) {
  const int Length = Keys.empty() ? INT_MAX : Rf_length(Keys[0].Value);
  if (Length > MostSorted)
    return std::nullopt;
  const auto Numbers = scratch<const double *>(Keys.size());
  for (auto [Key, Elements] : llvm::zip(Keys, Numbers)) {
    const Column Each = Column::of(Key.Value);
    if (!(Each.isNumbers() || Each.hasClass()) || Each.Length != Length || !Key.Name.empty())
      return std::nullopt;
    const llvm::ArrayRef<double> All = doublesOf(Key.Value);
    if (llvm::any_of(All, [](double Number) { return std::isnan(Number) && !R_IsNA(Number); }))
      return std::nullopt;
    Elements = All.data();
  }
  const auto At = scratch<int>(Length);
  std::iota(At.begin(), At.end(), 0);
  std::ranges::sort(At, [&](int First, int Second) {
    for (const double *Key : Numbers) {
      const double A = Key[First], B = Key[Second];
      if (std::isnan(A) != std::isnan(B))
        return std::isnan(B);
      if (A < B || A > B)
        return (A < B) != Descends;
    }
    return First < Second;
  });
  return At;
}

/// Whether each row is the same as an earlier one.
std::optional<llvm::ArrayRef<int>> repeatsIn(const Frame &From) {
  const auto Kinds = scratch<int>(From.Height);
  std::ranges::fill(Kinds, 0);
  for (int I = 0; I < From.Width; ++I) {
    const Column Each = From.column(I);
    if (!Each.isAtomic() || (Each.isText() && !areComparable(Each.Data)) ||
        (Each.Is == Column::Factor && !groupsOf(Each.Data)))
      return std::nullopt;
    const llvm::ArrayRef<double> Numbers =
        Each.isText() ? llvm::ArrayRef<double>() : doublesOf(Each.Data);
    if (llvm::any_of(Numbers, [](double Number) { return std::isnan(Number) && !R_IsNA(Number); }))
      return std::nullopt;
    Numbering Values(From.Height), Pairs(From.Height);
    for (auto [Row, Kind] : llvm::enumerate(Kinds)) {
      const int Value = Each.isText()
                            ? Values.add(STRING_ELT(Each.Data, Row))
                            : Values.add(std::bit_cast<std::uint64_t>(
                                  std::isnan(Numbers[Row]) ? NA_REAL : Numbers[Row] + 0.0));
      Kind = Pairs.add(static_cast<std::uint64_t>(Kind) * From.Height + Value);
    }
  }
  for (int Count = 0; int &Kind : Kinds) {
    Kind = Kind < Count; // A new kind of row gets the next number.
    Count += 1 - Kind;
  }
  return Kinds;
}

/// For a table of one dimension, which stays one unless it has a single cell.
SEXP sortedTable(SEXP Table, bool Descends) {
  const bool IsPlain = allAttributes(Table, [](SEXP Name, SEXP) {
    return Name == R_DimSymbol || Name == R_DimNamesSymbol || Name == R_ClassSymbol;
  });
  SEXP Labels = Rf_getAttrib(Table, R_DimNamesSymbol), Extents = Rf_getAttrib(Table, R_DimSymbol);
  if (!IsPlain || TYPEOF(Table) != INTSXP || XLENGTH(Table) < 2 || XLENGTH(Table) > MostSorted ||
      Rf_length(Labels) != 1 || hasAttributes(Extents) ||
      !Column::of(VECTOR_ELT(Labels, 0)).isText())
    return nullptr;
  const auto At =
      orderOf(Operand{PROTECT(gathered(Table, consecutive(0, LENGTH(Table))))}, Descends);
  SEXP Sorted = PROTECT(gathered(Table, *At));
  Labels = PROTECT(Rf_shallow_duplicate(Labels));
  SET_VECTOR_ELT(Labels, 0, gathered(VECTOR_ELT(Labels, 0), *At));
  Rf_setAttrib(Sorted, R_DimSymbol, Extents);
  Rf_setAttrib(Sorted, R_DimNamesSymbol, Labels);
  Rf_setAttrib(Sorted, R_ClassSymbol, Rf_getAttrib(Table, R_ClassSymbol));
  return Sorted;
}

} // namespace

SEXP order(const Call &C) {
  const bool HasOption = C.size() > 1 && C.Given.back().Name == "decreasing";
  const std::optional<bool> Descends = flagOf(HasOption ? C.Given.back().Value : nullptr, false);
  const auto At = Descends ? orderOf(C.Given.drop_back(HasOption), *Descends) : std::nullopt;
  if (!At || At->empty())
    return nullptr;
  SEXP Positions = Rf_allocVector(INTSXP, std::ssize(*At));
  llvm::transform(*At, INTEGER(Positions), [](int Each) { return Each + 1; });
  return Positions;
}

SEXP sort(const Call &C) {
  const auto Given = C.match({"x", "decreasing"});
  const std::optional<bool> Descends = Given ? flagOf((*Given)[1], false) : std::nullopt;
  if (Descends && classesOf(C[0]) == own::Table)
    return sortedTable(C[0], *Descends);
  const Column From = Descends ? Column::of(C[0]) : Column();
  const auto At = From.hasClass() ? orderOf(Operand{C[0]}, *Descends) : std::nullopt;
  if (!At)
    return nullptr;
  const llvm::ArrayRef<double> All = doublesOf(From.Data);
  return picked(From, At->take_while([&](int Each) { return !std::isnan(All[Each]); }));
}

SEXP unique(const Call &C) {
  const Frame Whole = Frame::of(C.only());
  const Column From = Column::of(C.only());
  std::optional<llvm::ArrayRef<int>> Repeats;
  if (Whole.Width > 0 && Whole.Height > 0)
    Repeats = repeatsIn(Whole);
  else if (From.hasClass() && From.Is != Column::Span &&
           (From.Is != Column::Factor || groupsOf(From.Data)))
    Repeats = integersOf(PROTECT(Rf_duplicated(PROTECT(bare(From)), FALSE)));
  if (!Repeats || Repeats->empty())
    return nullptr;
  if (C.Name == "duplicated") {
    SEXP Flags = Rf_allocVector(LGLSXP, std::ssize(*Repeats));
    llvm::copy(*Repeats, LOGICAL(Flags));
    return Flags;
  }
  const auto At = scratch<int>(Repeats->size());
  int Count = 0;
  for (auto [Position, IsRepeat] : llvm::enumerate(*Repeats))
    if (!IsRepeat)
      At[Count++] = static_cast<int>(Position);
  return Whole ? rowsOf(Whole, At.take_front(Count)) : picked(From, At.take_front(Count));
}

} // namespace rcc::classes
