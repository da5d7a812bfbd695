// MatrixProduct.cpp: `%*%` of matrices whose sizes are only known at run time.
#include "bridge/Compiler.h"
#include "rt_headers/rcc_types.h"

#define USE_FC_LEN_T
#define STRICT_R_HEADERS
#include <R_ext/BLAS.h>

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

void multiplyDirectly(double *Product, const double *A, const double *B, rcc_index Rows,
                      rcc_index Inner, rcc_index Columns) {
  for (rcc_index J = 0; J < Columns; ++J)
    for (rcc_index I = 0; I < Rows; ++I) {
      double Total = 0;
      for (rcc_index K = 0; K < Inner; ++K)
        Total += A[I + K * Rows] * B[K + J * Inner];
      Product[I + J * Rows] = Total;
    }
}

void multiply(double *Product, const double *A, const double *B, rcc_index Rows, rcc_index Inner,
              rcc_index Columns) {
  // A BLAS may skip terms with a zero factor, and so lose an NA or an Inf. R avoids it then too.
  if (static_cast<double>(Rows * Inner) * static_cast<double>(Columns) < WorthBlas ||
      !allFinite(A, Rows * Inner) || !allFinite(B, Inner * Columns))
    return multiplyDirectly(Product, A, B, Rows, Inner, Columns);
  const int M = static_cast<int>(Rows), K = static_cast<int>(Inner), N = static_cast<int>(Columns),
            Step = 1;
  const double One = 1, Zero = 0;
  if (N == 1)
    F77_CALL(dgemv)("N", &M, &K, &One, A, &M, B, &Step, &Zero, Product, &Step FCONE);
  else if (M == 1)
    F77_CALL(dgemv)("T", &K, &N, &One, B, &K, A, &Step, &Zero, Product, &Step FCONE);
  else
    F77_CALL(dgemm)("N", "N", &M, &N, &K, &One, A, &M, B, &K, &Zero, Product, &M FCONE FCONE);
}

} // namespace

std::vector<HostSymbol> matrixSymbols() { return {hostSymbol("rcc_matrix_product", multiply)}; }

} // namespace rcc
