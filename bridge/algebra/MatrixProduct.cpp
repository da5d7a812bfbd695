// MatrixProduct.cpp: products of matrices in memory, by the quickest way or by R's.
#include "bridge/algebra/MatrixProduct.h"
#include "bridge/algebra/LinearAlgebra.h"
#include "bridge/r/RApi.h"
#include "rt_headers/rcc_routines.h"
#include "support/Clones.h"

#define USE_FC_LEN_T
#define STRICT_R_HEADERS
#include <R_ext/BLAS.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace rcc {
namespace {

/// With fewer multiplications than this, calling a BLAS costs more than it saves.
constexpr double WorthBlas = 4096;

/// A matrix as the product sees it, which is the transpose of what is stored if `IsTurned`.
struct Factor {
  Factor(const double *Data, rcc_index Rows, rcc_index Columns, bool IsTurned)
      : Data(Data), Rows(static_cast<int>(Rows)), Columns(static_cast<int>(Columns)),
        Height(IsTurned ? this->Columns : this->Rows), Width(IsTurned ? this->Rows : this->Columns),
        IsTurned(IsTurned) {}

  double at(rcc_index Row, rcc_index Column) const {
    return Data[IsTurned ? Column + Row * Height : Row + Column * Height];
  }
  /// A BLAS may skip terms with a zero factor, and so lose an NA or an Inf. R looks for those in
  /// the sums of pairs, counted from the end, and so also avoids the BLAS if one such sum
  /// overflows.
  bool suitsBlas() const {
    const rcc_index Count = rcc_index{Rows} * Columns;
    bool IsFinite = Count % 2 == 0 || std::isfinite(Data[0]);
    for (const double *Pair = Data + Count % 2; Pair < Data + Count; Pair += 2)
      IsFinite &= std::isfinite(Pair[0] + Pair[1]);
    return IsFinite;
  }

  const double *Data;
  int Rows, Columns;
  int Height, Width; ///< As it is stored.
  bool IsTurned;
};

constexpr double One = 1, Zero = 0;

const char *letterFor(bool IsTurned) { return IsTurned ? "T" : "N"; }

// A product with a vector reads the matrix once, which the scan that a BLAS needs would do too. So
// these two do it themselves, four columns at a time, with each element's terms in order.

RCC_CLONED void combineColumns(double *__restrict Product, const double *A, rcc_index Height,
                               rcc_index Width, const double *Vector, rcc_index Step) {
  for (rcc_index I = 0; I < Height; ++I)
    Product[I] = 0;
  for (; Width >= 4; Width -= 4, A += 4 * Height, Vector += 4 * Step)
    for (rcc_index I = 0; I < Height; ++I)
      Product[I] = Product[I] + A[I] * Vector[0] + A[I + Height] * Vector[Step] +
                   A[I + 2 * Height] * Vector[2 * Step] + A[I + 3 * Height] * Vector[3 * Step];
  for (; Width > 0; --Width, A += Height, Vector += Step)
    for (rcc_index I = 0; I < Height; ++I)
      Product[I] += A[I] * Vector[0];
}

void dotColumns(double *Product, const double *A, rcc_index Height, rcc_index Width,
                const double *Vector) {
  for (rcc_index First = 0; First < Width; First += 4) {
    auto Column = [&](rcc_index Next) { return A + std::min(First + Next, Width - 1) * Height; };
    const std::array Columns = {Column(0), Column(1), Column(2), Column(3)};
    std::array<double, 4> Totals{};
    for (rcc_index I = 0; I < Height; ++I)
      for (std::size_t Next = 0; Next < Totals.size(); ++Next)
        Totals[Next] += Columns[Next][I] * Vector[I];
    std::copy_n(Totals.begin(), std::min<rcc_index>(4, Width - First), Product + First);
  }
}

void multiplyInOnePass(double *Product, const Factor &A, bool IsTurned, const double *Vector) {
  if (IsTurned)
    dotColumns(Product, A.Data, A.Height, A.Width, Vector);
  else
    combineColumns(Product, A.Data, A.Height, A.Width, Vector, 1);
}

void multiplyByElements(double *Product, Factor A, Factor B) {
  for (rcc_index J = 0; J < B.Columns; ++J)
    for (rcc_index I = 0; I < A.Rows; ++I) {
      double Total = 0;
      for (rcc_index K = 0; K < A.Columns; ++K)
        Total += A.at(I, K) * B.at(K, J);
      Product[I + J * A.Rows] = Total;
    }
}

/// Adds in order, without the BLAS. At most one of the factors is turned.
void multiplyDirectly(double *Product, const Factor &A, const Factor &B) {
  if (B.Columns == 1)
    multiplyInOnePass(Product, A, A.IsTurned, B.Data);
  else if (A.Rows == 1)
    multiplyInOnePass(Product, B, !B.IsTurned, A.Data);
  else if (A.Rows < 4)
    multiplyByElements(Product, A, B);
  else
    for (rcc_index J = 0; J < B.Columns; ++J, Product += A.Rows)
      if (B.IsTurned)
        combineColumns(Product, A.Data, A.Height, A.Width, B.Data + J, B.Height);
      else
        multiplyInOnePass(Product, A, A.IsTurned, B.Data + J * B.Height);
}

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

void multiplyQuickly(double *Product, const Factor &A, const Factor &B) {
  if (B.Columns == 1 || A.Rows == 1 ||
      static_cast<double>(A.Rows) * A.Columns * B.Columns < WorthBlas || !A.suitsBlas() ||
      !B.suitsBlas())
    multiplyDirectly(Product, A, B);
  else if (A.Data == B.Data && A.Rows == B.Columns && A.IsTurned != B.IsTurned)
    multiplyByOwnTranspose(Product, A);
  else
    multiplyByMatrix(Product, A, B);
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
  if (A.Rows == 0 || A.Columns == 0 || B.Columns == 0 || !A.suitsBlas() ||
      (!HasOneOperand && !B.suitsBlas()))
    multiplyDirectly(Product, A, B);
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
  rcc::multiplyQuickly(Product, {A, Rows, Inner, false}, {B, Inner, Columns, false});
}

void rcc_cross_product(double *Product, const double *A, const double *B, rcc_index Rows,
                       rcc_index Inner, rcc_index Columns, rcc_bool TurnsFirst) {
  rcc::multiplyQuickly(Product, {A, Rows, Inner, TurnsFirst}, {B, Inner, Columns, !TurnsFirst});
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
