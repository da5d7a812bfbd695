// Groups.cpp: counting, splitting and ordering by factors and dates.
#include "bridge/classes/FastFunctions.h"
#include "bridge/classes/Frames.h"
#include "bridge/classes/Levels.h"

#include "llvm/ADT/StringExtras.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace rcc::classes {
namespace {

/// The positions of each level of a factor.
class Members {
public:
  explicit Members(const Column &Factor)
      : Starts(scratch<int>(LENGTH(Factor.Detail) + 2)), All(scratch<int>(Factor.Length)) {
    const llvm::ArrayRef<int> Codes = integersOf(Factor.Data);
    std::ranges::fill(Starts, 0);
    for (const int Code : Codes)
      if (Code != NA_INTEGER)
        ++Starts[Code + 1];
    std::partial_sum(Starts.begin(), Starts.end(), Starts.begin());
    for (int I = 0; I < Factor.Length; ++I)
      if (Codes[I] != NA_INTEGER)
        All[Starts[Codes[I]]++] = I;
  }

  Picks of(int Level) const { return All.slice(Starts[Level], Starts[Level + 1] - Starts[Level]); }

private:
  llvm::MutableArrayRef<int> Starts, All;
};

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

} // namespace

SEXP table(const Call &C) {
  constexpr std::int64_t MostCells = 1 << 16;
  static SEXP Class = constantStrings({"table"});
  const int Rank = static_cast<int>(C.size());
  if (Rank == 0)
    return nullptr;
  SEXP Extents = PROTECT(Rf_allocVector(INTSXP, Rank));
  SEXP Labels = PROTECT(Rf_allocVector(VECSXP, Rank)),
       Names = PROTECT(Rf_allocVector(STRSXP, Rank));
  SEXP NotANumber = PROTECT(stringOf("NaN")); // R leaves that string out.
  const int Length = Column::of(C[0]).Length;
  const auto Cells = scratch<int>(Length);
  std::ranges::fill(Cells, 0);
  std::int64_t Size = 1;
  for (auto [Dimension, Each] : llvm::enumerate(C.Given)) {
    const std::string_view Name = Each.Name.empty() ? Each.Variable : Each.Name;
    const Column Groups = groupsOf(Each.Value);
    const int Count = Groups ? LENGTH(Groups.Detail) : 0;
    if (Count == 0 || Groups.Length != Length || Size * Count > MostCells || !llvm::isASCII(Name) ||
        llvm::is_contained({"exclude", "useNA", "dnn", "deparse.level"}, Each.Name) ||
        llvm::is_contained(stringsOf(Groups.Detail), NotANumber))
      return nullptr;
    for (auto [Cell, Code] : llvm::zip(Cells, integersOf(Groups.Data)))
      Cell = Cell < 0 || Code == NA_INTEGER ? -1 : Cell + (Code - 1) * Size;
    Size *= Count;
    INTEGER(Extents)[Dimension] = Count;
    SET_VECTOR_ELT(Labels, Dimension, Groups.Detail);
    SET_STRING_ELT(Names, Dimension, stringOf(Name));
  }
  SEXP Counts = PROTECT(Rf_allocVector(INTSXP, Size));
  int *Each = INTEGER(Counts);
  std::fill_n(Each, Size, 0);
  for (const int Cell : Cells)
    if (Cell >= 0)
      ++Each[Cell];
  Rf_setAttrib(Labels, R_NamesSymbol, Names);
  Rf_setAttrib(Counts, R_DimSymbol, Extents);
  Rf_setAttrib(Counts, R_DimNamesSymbol, Labels);
  Rf_setAttrib(Counts, R_ClassSymbol, Class);
  return Counts;
}

SEXP split(const Call &C) {
  const auto Given = C.match({"x", "f"});
  if (!Given || !(*Given)[1])
    return nullptr;
  const Frame Whole = Frame::of(C[0], /*MayHaveOthers=*/true);
  const Column Vector = Column::of(C[0]);
  const bool KeepsType = Vector && (Vector.Is != Column::Time || Vector.Type == REALSXP);
  const Column Groups = Whole || KeepsType ? groupsOf((*Given)[1]) : Column();
  if (!Groups || Groups.Length == 0 || Groups.Length != (Whole ? Whole.Height : Vector.Length))
    return nullptr;
  const Members Rows(Groups);
  SEXP Parts = PROTECT(Rf_allocVector(VECSXP, XLENGTH(Groups.Detail)));
  for (int Level = 0; Level < LENGTH(Parts); ++Level) {
    SEXP Part = Whole ? tidily([&] { return rowsOf(Whole, Rows.of(Level)); })
                      : picked(Vector, Rows.of(Level));
    if (!Part)
      return nullptr;
    SET_VECTOR_ELT(Parts, Level, Part);
  }
  Rf_setAttrib(Parts, R_NamesSymbol, Groups.Detail);
  return Parts;
}

SEXP unsplit(const Call &C) {
  const auto Given = C.match({"value", "f"});
  const Column Parts = Given ? Column::of(C[0], /*MayHaveNames=*/true) : Column();
  const Column Groups = Parts.Is == Column::List ? groupsOf((*Given)[1]) : Column();
  if (!Groups || Parts.Length == 0 || Parts.Length != LENGTH(Groups.Detail))
    return nullptr;
  const Members Rows(Groups);
  const int Type = TYPEOF(VECTOR_ELT(Parts.Data, 0));
  const auto At = scratch<int>(Groups.Length);
  std::ranges::fill(At, -1);
  for (int Level = 0, Next = 0; Level < Parts.Length; ++Level) {
    const Column Part = Column::of(VECTOR_ELT(Parts.Data, Level));
    if (Part.Is != Column::Plain || Part.Type != Type || Part.Length != std::ssize(Rows.of(Level)))
      return nullptr;
    for (const int Row : Rows.of(Level))
      At[Row] = Next++;
  }
  SEXP All = PROTECT(Rf_allocVector(Type, Groups.Length));
  for (int Level = 0, Next = 0; Level < Parts.Length; Next += Rows.of(Level++).size())
    copyInto(All, Next, VECTOR_ELT(Parts.Data, Level));
  return gathered(All, At);
}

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
  const Column From = Descends ? Column::of(C[0]) : Column();
  const auto At = From.hasClass() ? orderOf(Operand{C[0]}, *Descends) : std::nullopt;
  if (!At)
    return nullptr;
  const llvm::ArrayRef<double> All = doublesOf(From.Data);
  return picked(From, At->take_while([&](int Each) { return !std::isnan(All[Each]); }));
}

SEXP unique(const Call &C) {
  const Column From = Column::of(C.only());
  if (!From.hasClass() || From.Is == Column::Span ||
      (From.Is == Column::Factor && !groupsOf(From.Data)))
    return nullptr;
  SEXP Repeats = PROTECT(Rf_duplicated(PROTECT(bare(From)), FALSE));
  if (C.Name == "duplicated")
    return Repeats;
  const auto At = scratch<int>(From.Length);
  int Count = 0;
  for (auto [Position, IsRepeat] : llvm::enumerate(integersOf(Repeats)))
    if (!IsRepeat)
      At[Count++] = static_cast<int>(Position);
  return picked(From, At.take_front(Count));
}

} // namespace rcc::classes
