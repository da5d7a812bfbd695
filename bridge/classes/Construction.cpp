// Construction.cpp: data frames that are put together from columns.
#include "bridge/classes/FastFunctions.h"
#include "bridge/classes/Frames.h"
#include "bridge/classes/Levels.h"

#include "llvm/ADT/StringExtras.h"

#include <charconv>

namespace rcc::classes {
namespace {

struct Options {
  bool ChecksNames = true, MakesFactors = false, TakesRowNames = true;
};

/// Whether `make.names()` would certainly leave it alone.
bool isSyntactic(SEXP Name) {
  static constexpr std::string_view Reserved[] = {
      "if",    "else",        "repeat",   "while",         "function",   "for",  "next",
      "break", "in",          "NA",       "TRUE",          "FALSE",      "NULL", "Inf",
      "NaN",   "NA_integer_", "NA_real_", "NA_character_", "NA_complex_"};
  const std::string_view Text = textOf(Name);
  auto IsPart = [](char Each) { return llvm::isAlnum(Each) || Each == '.' || Each == '_'; };
  return !Text.empty() && llvm::isAlpha(Text[0]) && llvm::all_of(Text, IsPart) &&
         !llvm::is_contained(Reserved, Text);
}

/// The row names that an argument offers: R_NilValue for none, and null if R is to judge them.
SEXP rowNamesFrom(SEXP Value) {
  if (const Frame Part = Frame::of(Value))
    return Part.IsAutomatic ? R_NilValue : explicitRows(Part);
  SEXP Names = Column::of(Value, /*MayHaveNames=*/true).Names;
  if (!Names || XLENGTH(Names) == 0)
    return R_NilValue;
  return areNames(Names) ? Names : nullptr;
}

/// What `data.frame()` makes of one vector.
SEXP columnFrom(const Column &Given, int Height, bool MakesFactor) {
  if (!Given.isAtomic() || (Given.Names && Given.hasClass()))
    return nullptr;
  SEXP Plain = Given.Names ? bare(Given) : Given.Data;
  if (MakesFactor && Given.isText()) {
    Plain = factorOf(Column::of(PROTECT(Plain)));
    if (!Plain)
      return nullptr;
  }
  if (Given.Length == Height)
    return Plain;
  const bool Recycles = Given.Length > 0 && Height % Given.Length == 0 && Given.Is != Column::Span;
  return Recycles ? recycled(Column::of(PROTECT(Plain)), Height) : nullptr;
}

SEXP sideBySide(llvm::ArrayRef<Operand> Parts, const Options &How) {
  int Height = 0, Width = 0;
  SEXP RowNames = R_NilValue;
  for (const Operand &Each : Parts) {
    const Frame Inner = Frame::of(Each.Value);
    const Column Vector = Inner ? Column() : Column::of(Each.Value, /*MayHaveNames=*/true);
    const std::string_view Name = Each.Name.empty() ? Each.Variable : Each.Name;
    if (Inner ? !Each.Name.empty() || Inner.Width == 0
              : !Vector.isAtomic() || Name.empty() || !llvm::isASCII(Name))
      return nullptr;
    Height = std::max(Height, Inner ? Inner.Height : Vector.Length);
    Width += Inner ? Inner.Width : 1;
    if (How.TakesRowNames && RowNames == R_NilValue && (Inner || Vector.Names)) {
      RowNames = rowNamesFrom(Each.Value);
      if (!RowNames)
        return nullptr;
      if (RowNames != R_NilValue)
        PROTECT(RowNames);
    }
  }
  if (RowNames != R_NilValue && XLENGTH(RowNames) != Height)
    return nullptr;
  SEXP List = PROTECT(Rf_allocVector(VECSXP, Width));
  SEXP Names = PROTECT(Rf_allocVector(STRSXP, Width));
  int Next = 0;
  auto Add = [&](SEXP Name, const Column &Given, bool MakesFactor) {
    SET_STRING_ELT(Names, Next, Name);
    SEXP New = tidily([&] { return columnFrom(Given, Height, MakesFactor); });
    return New && SET_VECTOR_ELT(List, Next++, New) && Name != R_BlankString && Name != NA_STRING &&
           (!How.ChecksNames || isSyntactic(Name));
  };
  for (const Operand &Each : Parts) {
    const Frame Inner = Frame::of(Each.Value);
    for (int I = 0; I < Inner.Width; ++I)
      if (!Add(STRING_ELT(Inner.Names, I), Inner.column(I), false))
        return nullptr;
    if (!Inner && !Add(stringOf(Each.Name.empty() ? Each.Variable : Each.Name),
                       Column::of(Each.Value, /*MayHaveNames=*/true), How.MakesFactors))
      return nullptr;
  }
  if (How.ChecksNames && !areDistinct(Names))
    return nullptr;
  return framed(List, Names, RowNames == R_NilValue ? automaticRows(Height) : RowNames,
                Parts.empty() ? Order::ClassLast : Order::ClassFirst);
}

/// `data.frame()` of these arguments, among which may be options.
SEXP withOptions(llvm::ArrayRef<Operand> Given, Options How) {
  const auto Parts = scratch<Operand>(Given.size());
  std::size_t Count = 0;
  std::array<SEXP, std::size(FrameOptions)> Values{};
  for (const Operand &Each : Given)
    if (const std::size_t Formal = llvm::find(FrameOptions, Each.Name) - FrameOptions;
        Formal == Values.size())
      Parts[Count++] = Each;
    else if (std::exchange(Values[Formal], Each.Value))
      return nullptr;
  const auto [Factors, Checks, RowNames, ChecksRows, Fixes, Level] = Values;
  const std::optional<bool> MakesFactors = flagOf(Factors, false);
  const std::optional<bool> ChecksNames = flagOf(Checks, How.ChecksNames);
  if (!MakesFactors || !ChecksNames || (Checks && !How.ChecksNames) || ChecksRows || Fixes ||
      Level || (RowNames && (RowNames != R_NilValue || Count == 0)))
    return nullptr;
  return sideBySide(Parts.take_front(Count), {*ChecksNames, *MakesFactors, !RowNames});
}

/// For a matrix of numbers without row names.
SEXP fromMatrix(SEXP Matrix) {
  SEXP Labels = R_NilValue;
  const bool IsPlain = allAttributes(Matrix, [&](SEXP Name, SEXP Attribute) {
    Labels = Name == R_DimNamesSymbol ? Attribute : Labels;
    return Name == R_DimSymbol || Name == R_DimNamesSymbol;
  });
  const int Height = Rf_nrows(Matrix), Width = Rf_ncols(Matrix);
  SEXP Names = Labels == R_NilValue ? nullptr : VECTOR_ELT(Labels, 1);
  if (!IsPlain || !Rf_isNumeric(Matrix) || Height == 0 || Width == 0 ||
      XLENGTH(Matrix) >= INT_MAX ||
      (Names &&
       (VECTOR_ELT(Labels, 0) != R_NilValue || !Column::of(Names).isText() || !areNames(Names))))
    return nullptr;
  SEXP List = PROTECT(Rf_allocVector(VECSXP, Width));
  for (int I = 0; I < Width; ++I)
    SET_VECTOR_ELT(List, I, gathered(Matrix, consecutive(I * Height, Height)));
  if (!Names) {
    Names = PROTECT(Rf_allocVector(STRSXP, Width));
    for (int I = 0; I < Width; ++I) {
      char Text[16] = "V";
      SET_STRING_ELT(Names, I,
                     stringOf({Text, std::to_chars(Text + 1, std::end(Text), I + 1).ptr}));
    }
  }
  return framed(List, Names, automaticRows(Height), Order::ClassFirst);
}

} // namespace

SEXP dataFrame(const Call &C) { return withOptions(C.Given, {}); }

SEXP bindColumns(const Call &C) {
  auto IsFrame = [](const Operand &Each) { return static_cast<bool>(Frame::of(Each.Value)); };
  return llvm::any_of(C.Given, IsFrame) ? withOptions(C.Given, {.ChecksNames = false}) : nullptr;
}

SEXP asDataFrame(const Call &C) {
  const auto Given = C.match({"x", "stringsAsFactors"}, 1);
  const std::optional<bool> MakesFactors = Given ? flagOf((*Given)[1], false) : std::nullopt;
  if (!MakesFactors)
    return nullptr;
  if (Frame::of(C[0]))
    return C[0];
  if (Rf_isMatrix(C[0]))
    return fromMatrix(C[0]);
  const Column List = Column::of(C[0], /*MayHaveNames=*/true);
  if (List.Is != Column::List || List.Length == 0 || !List.Names || !areArgumentNames(List.Names))
    return nullptr;
  return sideBySide(itemsOf(List.Data), {.MakesFactors = *MakesFactors});
}

} // namespace rcc::classes
