// MatrixProduct.cpp: products of matrices in memory, added plainly or by the call that R makes.
#include "bridge/algebra/MatrixProduct.h"
#include "bridge/algebra/LinearAlgebra.h"
#include "bridge/algebra/PlainProduct.h"
#include "bridge/r/RApi.h"
#include "rt_headers/rcc_routines.h"

#define USE_FC_LEN_T
#define STRICT_R_HEADERS
#include <R_ext/BLAS.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace rcc {
namespace {

/// A BLAS may skip terms with a zero factor, and so lose an NA or an Inf. R looks for those in the
/// sums of pairs, counted from the end, and so also avoids the BLAS if one such sum overflows.
bool suitsBlas(const Factor &A) {
  const rcc_index Count = rcc_index{A.Rows} * A.Columns;
  bool IsFinite = Count % 2 == 0 || std::isfinite(A.Data[0]);
  for (const double *Pair = A.Data + Count % 2; Pair < A.Data + Count; Pair += 2)
    IsFinite &= std::isfinite(Pair[0] + Pair[1]);
  return IsFinite;
}

constexpr double One = 1, Zero = 0;

const char *letterFor(bool IsTurned) { return IsTurned ? "T" : "N"; }

void multiplyByOwnTranspose(double *Product, const Factor &A) {
  F77_CALL(dsyrk)("U", letterFor(A.IsTurned), &A.Rows, &A.Columns, &One, A.Data, &A.Height, &Zero,
                  Product, &A.Rows FCONE FCONE);
  for (rcc_index J = 0; J < A.Rows; ++J)
    for (rcc_index I = J + 1; I < A.Rows; ++I)
      Product[I + J * A.Rows] = Product[J + I * A.Rows];
}

void multiplyByMatrix(double *Product, const Factor &A, const Factor &B) {
  F77_CALL(dgemm)(letterFor(A.IsTurned), letterFor(B.IsTurned), &A.Rows, &B.Columns, &A.Columns,
                  &One, A.Data, &A.Height, B.Data, &B.Height, &Zero, Product, &A.Rows FCONE FCONE);
}

void multiplyByVector(double *Product, const Factor &A, bool IsTurned, const double *Vector) {
  const int Step = 1;
  F77_CALL(dgemv)(letterFor(IsTurned), &A.Height, &A.Width, &One, A.Data, &A.Height, Vector, &Step,
                  &Zero, Product, &Step FCONE);
}

/// Some kernels of OpenBLAS round differently at an address that is not a multiple of 16. That is
/// where R keeps a vector of up to 128 bytes, and no longer one.
struct alignas(16) ShortVector {
  static constexpr rcc_index Room = 16;

  const double *holding(const double *From, rcc_index Count) {
    if (Count > Room)
      return From;
    std::copy_n(From, Count, Items.begin());
    return Items.data();
  }

  double Header;
  std::array<double, Room> Items;
};

/// R takes a product for symmetric only if it is given one operand, and not the same one twice.
void multiplyLikeR(double *Product, const Factor &A, const Factor &B, bool HasOneOperand) {
  if (A.Rows == 0 || A.Columns == 0 || B.Columns == 0 || !suitsBlas(A) ||
      (!HasOneOperand && !suitsBlas(B)))
    multiplyPlainly(Product, A, B);
  else if (HasOneOperand)
    multiplyByOwnTranspose(Product, A);
  else if (B.Columns == 1)
    multiplyByVector(Product, A, A.IsTurned, B.Data);
  else if (A.Rows == 1)
    multiplyByVector(Product, B, !B.IsTurned, A.Data);
  else
    multiplyByMatrix(Product, A, B);
}

} // namespace

std::vector<HostSymbol> matrixSymbols() {
  static rcc_bool RoundsToDouble = false;
  callR([] {
    RoundsToDouble = Rf_asLogical(R_ParseEvalString(
        "is.double(round(1L)) && is.double(round(1L, 1L)) && is.double(signif(TRUE))", R_BaseEnv));
  });
  std::vector<HostSymbol> Symbols = linearAlgebraSymbols();
  Symbols.push_back(RCC_HOST_SYMBOL(rcc_matrix_product));
  Symbols.push_back(RCC_HOST_SYMBOL(rcc_cross_product));
  Symbols.push_back(RCC_HOST_SYMBOL(rcc_blas_product));
  Symbols.push_back(hostSymbol("rcc_rounds_to_double", &RoundsToDouble));
  return Symbols;
}

} // namespace rcc

void rcc_matrix_product(double *Product, const double *A, const double *B, rcc_index Rows,
                        rcc_index Inner, rcc_index Columns) {
  rcc::multiplyPlainly(Product, {A, Rows, Inner, false}, {B, Inner, Columns, false});
}

void rcc_cross_product(double *Product, const double *A, const double *B, rcc_index Rows,
                       rcc_index Inner, rcc_index Columns, rcc_bool TurnsFirst) {
  rcc::multiplyPlainly(Product, {A, Rows, Inner, TurnsFirst}, {B, Inner, Columns, !TurnsFirst});
}

void rcc_blas_product(double *Product, const double *A, const double *B, rcc_index Rows,
                      rcc_index Inner, rcc_index Columns, rcc_index Form) {
  rcc::ShortVector Left, Right, Result;
  const bool IsShort = Rows * Columns <= rcc::ShortVector::Room;
  rcc::multiplyLikeR(IsShort ? Result.Items.data() : Product,
                     {Left.holding(A, Rows * Inner), Rows, Inner, rcc_turns_first(Form)},
                     {Right.holding(B, Inner * Columns), Inner, Columns, rcc_turns_second(Form)},
                     Form == RCC_AT_A || Form == RCC_A_AT);
  if (IsShort)
    std::copy_n(Result.Items.begin(), Rows * Columns, Product);
}
