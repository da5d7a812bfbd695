// Conversions.cpp: a data frame's extents, and the frame as a list, a vector or a matrix.
//
// R's own primitives do the arithmetic, on the columns, so that each bit is R's.
#include "bridge/classes/FastFunctions.h"
#include "bridge/classes/Frames.h"

namespace rcc::classes {
namespace {

/// A frame with at least one cell, and only plain numbers in it.
Frame numericFrame(SEXP Value) {
  const Frame Found = Frame::of(Value);
  return Found && Found.Width > 0 && Found.Height > 0 && Found.allColumns(&Column::isNumbers)
             ? Found
             : Frame();
}

/// The items of a list of plain vectors, each of this length, one after the other.
SEXP flattened(SEXP List, int Height) {
  const R_xlen_t Width = XLENGTH(List);
  int Type = LGLSXP;
  for (R_xlen_t I = 0; I < Width; ++I)
    Type = std::max(Type, TYPEOF(VECTOR_ELT(List, I)));
  SEXP All = PROTECT(Rf_allocVector(Type, Width * Height));
  for (R_xlen_t I = 0; I < Width; ++I)
    copyInto(All, I * Height, VECTOR_ELT(List, I));
  UNPROTECT(1);
  return All;
}

SEXP rowLabels(const Frame &From) {
  SEXP Labels = Rf_coerceVector(PROTECT(From.rowNames()), STRSXP);
  UNPROTECT(1);
  return Labels;
}

/// A matrix of `Columns`, with the labels of `Like`.
SEXP matrixOf(SEXP Columns, const Frame &Like) {
  SEXP Matrix = PROTECT(flattened(Columns, Like.Height));
  SEXP Extents = PROTECT(Rf_allocVector(INTSXP, 2)), Labels = PROTECT(Rf_allocVector(VECSXP, 2));
  INTEGER(Extents)[0] = Like.Height;
  INTEGER(Extents)[1] = Like.Width;
  if (!Like.IsAutomatic)
    SET_VECTOR_ELT(Labels, 0, rowLabels(Like));
  SET_VECTOR_ELT(Labels, 1, Like.Names);
  Rf_setAttrib(Matrix, R_DimSymbol, Extents);
  Rf_setAttrib(Matrix, R_DimNamesSymbol, Labels);
  return Matrix;
}

/// The call, with `First` for its first argument.
SEXP askWith(const Call &C, SEXP First) {
  PROTECT(First);
  const auto Changed = scratch<Operand>(C.size());
  llvm::copy(C.Given, Changed.begin());
  Changed[0].Value = First;
  return askR(C.Function, Changed);
}

/// What meets the column at `Position`, of an operand beside a frame.
SEXP shareOf(SEXP Value, const Frame &Shape, int Position) {
  if (TYPEOF(Value) == VECSXP)
    return VECTOR_ELT(Value, Position);
  const int Length = LENGTH(Value);
  if (Length == 1)
    return Value;
  const auto At = scratch<int>(Shape.Height);
  for (int I = 0; I < Shape.Height; ++I)
    At[I] = static_cast<int>((R_xlen_t{Position} * Shape.Height + I) % Length);
  return gathered(Value, At);
}

} // namespace

SEXP extent(const Call &C) {
  const Frame From = Frame::of(C.only(), /*MayHaveOthers=*/true);
  if (!From)
    return nullptr;
  if (C.Name != "dim")
    return Rf_ScalarInteger(C.Name == "nrow" || C.Name == "NROW" ? From.Height : From.Width);
  SEXP Both = Rf_allocVector(INTSXP, 2);
  INTEGER(Both)[0] = From.Height;
  INTEGER(Both)[1] = From.Width;
  return Both;
}

SEXP labelsOfFrame(const Call &C) {
  const Frame From = Frame::of(C.only(), /*MayHaveOthers=*/true);
  return !From ? nullptr : C.Name == "colnames" ? From.Names : rowLabels(From);
}

SEXP asList(const Call &C) {
  const Frame From = Frame::of(C.only());
  if (!From)
    return nullptr;
  SEXP List = PROTECT(gathered(From.Data, consecutive(0, From.Width)));
  Rf_setAttrib(List, R_NamesSymbol, From.Names);
  return List;
}

SEXP unlist(const Call &C) {
  const auto Given = C.match({"x", "use.names"}, 1);
  const std::optional<bool> HasNames = Given ? flagOf((*Given)[1], true) : std::nullopt;
  const Frame From = HasNames ? numericFrame(C[0]) : Frame();
  if (!From || (*HasNames && (From.Height > 1 || !areNames(From.Names))))
    return nullptr;
  SEXP All = PROTECT(flattened(From.Data, From.Height));
  if (*HasNames)
    Rf_setAttrib(All, R_NamesSymbol, From.Names);
  return All;
}

SEXP numbersOfRow(const Call &C) {
  const Frame From = numericFrame(C.only());
  if (From.Height != 1)
    return nullptr;
  SEXP All = PROTECT(Rf_allocVector(REALSXP, From.Width));
  for (int I = 0; I < From.Width; ++I)
    copyInto(All, I, VECTOR_ELT(From.Data, I));
  return All;
}

SEXP asMatrix(const Call &C) {
  const Frame From = numericFrame(C.only());
  return From ? matrixOf(From.Data, From) : nullptr;
}

SEXP throughMatrix(const Call &C) {
  const Frame From = C.match({"x", "na.rm"}, 1) ? numericFrame(C[0]) : Frame();
  return From ? askWith(C, matrixOf(From.Data, From)) : nullptr;
}

SEXP summariseFrame(const Call &C) {
  const Frame From = C.match({"", "na.rm"}, 1) ? numericFrame(C[0]) : Frame();
  return From ? askWith(C, flattened(From.Data, From.Height)) : nullptr;
}

SEXP operateOnFrames(const Call &C, bool Compares) {
  const Frame Left = numericFrame(C[0]), Right = numericFrame(C[1]);
  const Frame &Shape = Left ? Left : Right;
  const Column Vector = Column::of(Left ? C[1] : C[0], /*MayHaveNames=*/true);
  const bool Fits = Left && Right ? Left.Width == Right.Width && Left.Height == Right.Height &&
                                        (!Left.IsAutomatic || Right.IsAutomatic)
                                  : Shape && Vector.isNumbers() && Vector.Length > 0 &&
                                        (Vector.Length > 1 || !Vector.Names) &&
                                        R_xlen_t{Shape.Width} * Shape.Height % Vector.Length == 0;
  if (!Fits || !areArgumentNames(Shape.Names))
    return nullptr;
  SEXP List = PROTECT(Rf_allocVector(VECSXP, Shape.Width));
  SEXP Each = PROTECT(Rf_lang3(C.Function, R_NilValue, R_NilValue));
  for (int I = 0; I < Shape.Width; ++I) {
    SETCADR(Each, shareOf(C[0], Shape, I));
    SETCADDR(Each, shareOf(C[1], Shape, I));
    SET_VECTOR_ELT(List, I, Rf_eval(Each, R_BaseEnv));
  }
  SETCADR(Each, R_NilValue); // So that R no longer counts the references.
  SETCADDR(Each, R_NilValue);
  if (Compares)
    return matrixOf(List, Shape);
  SEXP Rows = Shape.IsAutomatic ? automaticRows(Shape.Height) : explicitRows(Shape);
  return Rows ? framed(List, Shape.Names, Rows, Order::ClassFirst) : nullptr;
}

} // namespace rcc::classes
