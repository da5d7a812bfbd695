// Groups.cpp: counting, splitting and applying by factors.
#include "bridge/classes/FastFunctions.h"
#include "bridge/classes/Frames.h"
#include "bridge/classes/Levels.h"
#include "bridge/classes/Numerals.h"

#include "llvm/ADT/StringExtras.h"

#include <algorithm>
#include <numeric>

namespace rcc::classes {
namespace {

/// The cells that some factors divide their elements among.
struct Grid {
  /// False if R is to do it. Its objects are protected.
  static Grid of(llvm::ArrayRef<Operand> Factors);

  explicit operator bool() const { return Labels != nullptr; }
  /// Makes an array of a vector with an element for each cell.
  SEXP shaped(SEXP Vector) const;

  Picks Cells; ///< That of each element, or -1.
  int Size = 0;
  SEXP Extents = nullptr, Labels = nullptr;
};

Grid Grid::of(llvm::ArrayRef<Operand> Factors) {
  constexpr std::int64_t MostCells = 1 << 20;
  if (Factors.empty())
    return {};
  SEXP Extents = PROTECT(Rf_allocVector(INTSXP, std::ssize(Factors)));
  SEXP Labels = PROTECT(Rf_allocVector(VECSXP, std::ssize(Factors)));
  const auto Cells = scratch<int>(Column::of(Factors[0].Value, /*MayHaveNames=*/true).Length);
  std::ranges::fill(Cells, 0);
  int Size = 1;
  for (auto [Dimension, Each] : llvm::enumerate(Factors)) {
    const Column Groups = groupsOf(Each.Value);
    const int Count = Groups ? LENGTH(Groups.Detail) : 0;
    if (Count == 0 || Groups.Length != std::ssize(Cells) || std::int64_t{Size} * Count > MostCells)
      return {};
    for (auto [Cell, Code] : llvm::zip(Cells, integersOf(Groups.Data)))
      Cell = Cell < 0 || Code == NA_INTEGER ? -1 : Cell + (Code - 1) * Size;
    Size *= Count;
    INTEGER(Extents)[Dimension] = Count;
    SET_VECTOR_ELT(Labels, Dimension, Groups.Detail);
  }
  return {Cells, Size, Extents, Labels};
}

SEXP Grid::shaped(SEXP Vector) const {
  Rf_setAttrib(PROTECT(Vector), R_DimSymbol, Extents);
  Rf_setAttrib(Vector, R_DimNamesSymbol, Labels);
  return Vector;
}

/// The positions of the elements in each cell.
class Members {
public:
  explicit Members(const Grid &Groups)
      : Starts(scratch<int>(Groups.Size + 2)), All(scratch<int>(Groups.Cells.size())) {
    std::ranges::fill(Starts, 0);
    for (const int Cell : Groups.Cells)
      if (Cell >= 0)
        ++Starts[Cell + 2];
    std::partial_sum(Starts.begin(), Starts.end(), Starts.begin());
    for (auto [Position, Cell] : llvm::enumerate(Groups.Cells))
      if (Cell >= 0)
        All[Starts[Cell + 1]++] = static_cast<int>(Position);
  }

  Picks of(int Cell) const { return All.slice(Starts[Cell], Starts[Cell + 1] - Starts[Cell]); }

private:
  llvm::MutableArrayRef<int> Starts, All;
};

/// For each element, its place once all the cells are laid end to end.
Picks placesIn(const Grid &Groups, const Members &Rows) {
  const auto At = scratch<int>(Groups.Cells.size());
  std::ranges::fill(At, -1);
  for (int Cell = 0, Next = 0; Cell < Groups.Size; ++Cell)
    for (const int Row : Rows.of(Cell))
      At[Row] = Next++;
  return At;
}

/// Puts each cell's vector back in its place. They must be alike.
SEXP interleaved(const Grid &Groups, const Members &Rows, Picks Places,
                 llvm::function_ref<SEXP(int Cell)> PartOf) {
  const Column First = Column::of(PROTECT(PartOf(0)));
  if (!First.isAtomic())
    return nullptr;
  SEXP All = PROTECT(Rf_allocVector(First.Type, std::ssize(Places)));
  for (int Cell = 0, Next = 0; Cell < Groups.Size; Next += std::ssize(Rows.of(Cell++))) {
    const Column Part = Column::of(PROTECT(PartOf(Cell)));
    if (!Part.isLike(First) || Part.Type != First.Type ||
        Part.Length != std::ssize(Rows.of(Cell)) ||
        (Part.Is == Column::Factor && !groupsOf(Part.Data)))
      return nullptr;
    copyInto(All, Next, Part.Data);
    UNPROTECT(1);
  }
  Column Whole = First;
  Whole.Data = All;
  return picked(Whole, Places);
}

/// `Function(From[cell], ...)` for each cell that has elements, in a list. It is protected.
SEXP appliedToCells(SEXP Function, const Column &From, const Grid &Groups, const Members &Rows,
                    llvm::ArrayRef<Operand> Others) {
  SEXP Results = PROTECT(Rf_allocVector(VECSXP, Groups.Size));
  const auto Given = scratch<Operand>(Others.size() + 1);
  llvm::copy(Others, Given.begin() + 1);
  for (int Cell = 0; Cell < Groups.Size; ++Cell)
    if (!Rows.of(Cell).empty()) {
      Given[0] = {PROTECT(picked(From, Rows.of(Cell)))};
      SET_VECTOR_ELT(Results, Cell, askR(Function, Given));
      UNPROTECT(1);
    }
  return Results;
}

} // namespace

SEXP table(const Call &C) {
  static SEXP Class = constantStrings({"table"});
  const Grid Groups = Grid::of(C.Given);
  if (!Groups)
    return nullptr;
  SEXP Names = PROTECT(Rf_allocVector(STRSXP, std::ssize(C.Given)));
  SEXP NotANumber = PROTECT(stringOf("NaN")); // R leaves that string out.
  for (auto [Dimension, Each] : llvm::enumerate(C.Given)) {
    const std::string_view Name = Each.Name.empty() ? Each.Variable : Each.Name;
    if (!llvm::isASCII(Name) ||
        llvm::is_contained({"exclude", "useNA", "dnn", "deparse.level"}, Each.Name) ||
        llvm::is_contained(stringsOf(VECTOR_ELT(Groups.Labels, Dimension)), NotANumber))
      return nullptr;
    SET_STRING_ELT(Names, Dimension, stringOf(Name));
  }
  Rf_setAttrib(Groups.Labels, R_NamesSymbol, Names);
  SEXP Counts = Groups.shaped(Rf_allocVector(INTSXP, Groups.Size));
  int *Each = INTEGER(Counts);
  std::fill_n(Each, Groups.Size, 0);
  for (const int Cell : Groups.Cells)
    if (Cell >= 0)
      ++Each[Cell];
  Rf_setAttrib(Counts, R_ClassSymbol, Class);
  return Counts;
}

SEXP split(const Call &C) {
  const auto Given = C.match({"x", "f"});
  if (!Given)
    return nullptr;
  const Frame Whole = Frame::of(C[0], /*MayHaveOthers=*/true);
  const Column Vector = Column::of(C[0], /*MayHaveNames=*/!Rf_isObject(C[0]));
  const bool KeepsType = Vector && (Vector.Is != Column::Time || Vector.Type == REALSXP);
  const Grid Groups = Whole || KeepsType ? Grid::of(Operand{(*Given)[1]}) : Grid();
  if (Groups.Cells.empty() || std::ssize(Groups.Cells) != (Whole ? Whole.Height : Vector.Length))
    return nullptr;
  const Members Rows(Groups);
  SEXP Parts = PROTECT(Rf_allocVector(VECSXP, Groups.Size));
  for (int Cell = 0; Cell < Groups.Size; ++Cell) {
    SEXP Part = Whole ? tidily([&] { return rowsOf(Whole, Rows.of(Cell)); })
                      : picked(Vector, Rows.of(Cell));
    if (!Part)
      return nullptr;
    SET_VECTOR_ELT(Parts, Cell, Part);
    if (Vector.Names)
      Rf_setAttrib(Part, R_NamesSymbol, gathered(Vector.Names, Rows.of(Cell)));
  }
  Rf_setAttrib(Parts, R_NamesSymbol, VECTOR_ELT(Groups.Labels, 0));
  return Parts;
}

SEXP unsplit(const Call &C) {
  const auto Given = C.match({"value", "f"});
  const Column Parts = Given ? Column::of(C[0], /*MayHaveNames=*/true) : Column();
  const Grid Groups = Parts.Is == Column::List ? Grid::of(Operand{(*Given)[1]}) : Grid();
  if (!Groups || Parts.Length != Groups.Size)
    return nullptr;
  const Members Rows(Groups);
  const Picks Places = placesIn(Groups, Rows);
  auto Merged = [&](auto PartOf) {
    return tidily([&] { return interleaved(Groups, Rows, Places, PartOf); });
  };
  const Frame First = Frame::of(VECTOR_ELT(Parts.Data, 0));
  if (!First)
    return Merged([&](int Cell) { return VECTOR_ELT(Parts.Data, Cell); });
  const auto Frames = scratch<Frame>(Groups.Size);
  for (auto [Cell, Each] : llvm::enumerate(Frames))
    if (Each = Frame::of(VECTOR_ELT(Parts.Data, Cell)); Each.Width != First.Width)
      return nullptr;
  if (First.Width == 0 || First.Height == 0 || llvm::is_contained(Groups.Cells, -1))
    return nullptr;
  SEXP List = PROTECT(Rf_allocVector(VECSXP, First.Width));
  for (int I = 0; I < First.Width; ++I) {
    SEXP New = Merged([&](int Cell) { return VECTOR_ELT(Frames[Cell].Data, I); });
    if (!New)
      return nullptr;
    SET_VECTOR_ELT(List, I, New);
  }
  SEXP Labels = Merged([&](int Cell) { return Frames[Cell].rowNames(); });
  Labels = Labels ? PROTECT(asText(PROTECT(Labels))) : nullptr;
  return Labels && areDistinct(Labels)
             ? withAttributesOf(List, First, First.Names, Labels, /*MovesRowNames=*/true)
             : nullptr;
}

// The function that is applied only computes, so R may call it again if this declines.
SEXP tapply(const Call &C) {
  const bool HasOption = C.size() == 4 && C.Given[3].Name == "na.rm";
  const auto Given = Call{.Given = C.Given.drop_back(HasOption)}.match({"X", "INDEX", "FUN"});
  if (!Given || !(*Given)[1] || !(*Given)[2] || !Rf_isFunction((*Given)[2]))
    return nullptr;
  const auto [X, Index, Function] = *Given;
  const Column From = Column::of(X), Several = Column::of(Index, /*MayHaveNames=*/true);
  const bool AreSeveral = Several.Is == Column::List;
  const Grid Groups = AreSeveral ? Grid::of(itemsOf(Index)) : Grid::of(Operand{Index});
  if (From.Is != Column::Plain || !Groups || std::ssize(Groups.Cells) != From.Length)
    return nullptr;
  const Members Rows(Groups);
  SEXP Results = appliedToCells(Function, From, Groups, Rows, C.Given.take_back(HasOption));
  const auto At = scratch<int>(Groups.Size);
  SEXP All = nullptr;
  for (int Cell = 0; Cell < Groups.Size; ++Cell) {
    const Column Each = Column::of(VECTOR_ELT(Results, Cell));
    At[Cell] = Each ? Cell : -1;
    if (Rows.of(Cell).empty())
      continue;
    if (Each.Is != Column::Plain || Each.Length != 1 || (All && TYPEOF(All) != Each.Type))
      return nullptr;
    All = All ? All : PROTECT(Rf_allocVector(Each.Type, Groups.Size));
    copyInto(All, Cell, Each.Data);
  }
  if (AreSeveral && Several.Names)
    Rf_setAttrib(Groups.Labels, R_NamesSymbol, Several.Names);
  return All ? Groups.shaped(gathered(All, At)) : nullptr;
}

SEXP ave(const Call &C) {
  static SEXP Mean = baseFunction("mean");
  const bool HasFunction = C.size() == 3 && C.Given[2].Name == "FUN" && Rf_isFunction(C[2]);
  const llvm::ArrayRef<Operand> Vectors = C.Given.drop_back(HasFunction);
  const Column From = Vectors.size() == 2 ? Column::of(C[0]) : Column();
  const Grid Groups =
      From.isNumbers() && !Call{.Given = Vectors}.hasNames() ? Grid::of(Vectors[1]) : Grid();
  if (!Groups || std::ssize(Groups.Cells) != From.Length || llvm::is_contained(Groups.Cells, -1))
    return nullptr;
  const Members Rows(Groups);
  SEXP Results = appliedToCells(HasFunction ? C[2] : Mean, From, Groups, Rows, {});
  int Type = From.Type;
  for (int Cell = 0; Cell < Groups.Size; ++Cell) {
    const Column Each = Column::of(VECTOR_ELT(Results, Cell));
    if (!Each.isNumbers() || (Each.Length != 1 && Each.Length != std::ssize(Rows.of(Cell))))
      return nullptr;
    Type = std::max(Type, Each.Type);
  }
  SEXP All = PROTECT(Rf_allocVector(Type, From.Length));
  for (int Cell = 0, Next = 0; Cell < Groups.Size; ++Cell)
    for (const int End = Next + std::ssize(Rows.of(Cell)); Next < End;
         Next += LENGTH(VECTOR_ELT(Results, Cell)))
      copyInto(All, Next, VECTOR_ELT(Results, Cell));
  return gathered(All, placesIn(Groups, Rows));
}

} // namespace rcc::classes
