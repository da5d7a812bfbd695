// MatrixProduct.cpp: products of matrices whose sizes are only known at run time.
#include "bridge/Compiler.h"
#include "bridge/LinearAlgebra.h"
#include "rt_headers/rcc_routines.h"

#define USE_FC_LEN_T
#define STRICT_R_HEADERS
#include <R_ext/BLAS.h>
#include <Rversion.h>

#include <algorithm>
#include <cmath>

namespace rcc {
namespace {

/// With fewer multiplications than this, calling a BLAS costs more than it saves.
constexpr double WorthBlas = 4096;

bool allFinite(const double *X, rcc_index Count) {
  bool Finite = true;
  for (rcc_index I = 0; I < Count; ++I)
    Finite &= std::isfinite(X[I]);
  return Finite;
}

/// A matrix as the product sees it, which is the transpose of what is stored if `IsTurned`.
struct Factor {
  Factor(const double *Data, rcc_index Rows, rcc_index Columns, bool IsTurned)
      : Data(Data), Rows(static_cast<int>(Rows)), Columns(static_cast<int>(Columns)),
        Height(IsTurned ? this->Columns : this->Rows), Width(IsTurned ? this->Rows : this->Columns),
        IsTurned(IsTurned) {}

  double at(rcc_index Row, rcc_index Column) const {
    return Data[IsTurned ? Column + Row * Height : Row + Column * Height];
  }
  bool isFinite() const { return allFinite(Data, rcc_index{Rows} * Columns); }

  const double *Data;
  int Rows, Columns;
  int Height, Width; ///< As it is stored.
  bool IsTurned;
};

constexpr double One = 1, Zero = 0;

void multiplyDirectly(double *Product, Factor A, Factor B) {
  for (rcc_index J = 0; J < B.Columns; ++J)
    for (rcc_index I = 0; I < A.Rows; ++I) {
      double Total = 0;
      for (rcc_index K = 0; K < A.Columns; ++K)
        Total += A.at(I, K) * B.at(K, J);
      Product[I + J * A.Rows] = Total;
    }
}

const char *letterFor(bool IsTurned) { return IsTurned ? "T" : "N"; }

void multiplyVector(double *Product, const Factor &A, bool IsTurned, const double *Vector) {
  const int Step = 1;
  F77_CALL(dgemv)(letterFor(IsTurned), &A.Height, &A.Width, &One, A.Data, &A.Height, Vector, &Step,
                  &Zero, Product, &Step FCONE);
}

void multiplyByOwnTranspose(double *Product, const Factor &A) {
  F77_CALL(dsyrk)("U", letterFor(A.IsTurned), &A.Rows, &A.Columns, &One, A.Data, &A.Height, &Zero,
                  Product, &A.Rows FCONE FCONE);
  for (rcc_index J = 0; J < A.Rows; ++J)
    for (rcc_index I = J + 1; I < A.Rows; ++I)
      Product[I + J * A.Rows] = Product[J + I * A.Rows];
}

void multiply(double *Product, const Factor &A, const Factor &B) {
  // A BLAS may skip terms with a zero factor, and so lose an NA or an Inf. R avoids it then too.
  if (static_cast<double>(A.Rows) * A.Columns * B.Columns < WorthBlas || !A.isFinite() ||
      !B.isFinite())
    multiplyDirectly(Product, A, B);
  else if (B.Columns == 1)
    multiplyVector(Product, A, A.IsTurned, B.Data);
  else if (A.Rows == 1)
    multiplyVector(Product, B, !B.IsTurned, A.Data);
  else if (A.Data == B.Data && A.Rows == B.Columns && A.IsTurned != B.IsTurned)
    multiplyByOwnTranspose(Product, A);
  else
    F77_CALL(dgemm)(letterFor(A.IsTurned), letterFor(B.IsTurned), &A.Rows, &B.Columns, &A.Columns,
                    &One, A.Data, &A.Height, B.Data, &B.Height, &Zero, Product,
                    &A.Rows FCONE FCONE);
}

} // namespace

std::vector<HostSymbol> matrixSymbols() {
  static constexpr rcc_bool RoundsToDouble = R_VERSION < R_Version(4, 3, 0);
  std::vector<HostSymbol> Symbols = linearAlgebraSymbols();
  Symbols.push_back(RCC_HOST_SYMBOL(rcc_matrix_product));
  Symbols.push_back(RCC_HOST_SYMBOL(rcc_cross_product));
  Symbols.push_back(hostSymbol("rcc_rounds_to_double", &RoundsToDouble));
  return Symbols;
}

} // namespace rcc

void rcc_matrix_product(double *Product, const double *A, const double *B, rcc_index Rows,
                        rcc_index Inner, rcc_index Columns) {
  rcc::multiply(Product, {A, Rows, Inner, false}, {B, Inner, Columns, false});
}

void rcc_cross_product(double *Product, const double *A, const double *B, rcc_index Rows,
                       rcc_index Inner, rcc_index Columns, rcc_bool TurnsFirst) {
  rcc::multiply(Product, {A, Rows, Inner, TurnsFirst}, {B, Inner, Columns, !TurnsFirst});
}
