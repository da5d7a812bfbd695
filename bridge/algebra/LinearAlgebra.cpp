// LinearAlgebra.cpp: solve(), chol(), det() and norm(), without the cost of R's wrappers.
//
// R does not link to LAPACK, but loads a module that does. The routines are looked up through that
// module, so they are the very ones that R would call. LAPACK reports a bad argument with an R
// error, so it is never given an empty matrix; nor one that is not finite.
#include "bridge/algebra/LinearAlgebra.h"

#include "rt_headers/rcc_routines.h"
#include "rt_headers/rcc_scalar.h"

#define USE_FC_LEN_T
#define STRICT_R_HEADERS
#include <R_ext/Lapack.h>

#include <dlfcn.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdlib>

namespace rcc {
namespace {

void *findRoutine(const char *Name) {
  static void *const Module = [] {
    const char *Home = std::getenv("R_HOME");
    std::string Path = std::string(Home ? Home : RCC_R_HOME) + "/modules/lapack.so";
    return dlopen(Path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  }();
  return Module ? dlsym(Module, Name) : nullptr;
}

#define RCC_LAPACK(Name) reinterpret_cast<decltype(&F77_NAME(Name))>(findRoutine(#Name "_"))

bool isUsable(const double *X, rcc_index Count) {
  return Count > 0 && std::all_of(X, X + Count, rcc_is_finite);
}

/// Copies the upper triangle, and clears the rest.
void copyUpper(double *To, const double *From, rcc_index Order) {
  for (rcc_index Column = 0; Column < Order; ++Column)
    for (rcc_index Row = 0; Row < Order; ++Row)
      To[Row + Column * Order] = Row <= Column ? From[Row + Column * Order] : 0;
}

} // namespace

std::vector<HostSymbol> linearAlgebraSymbols() {
  return {RCC_HOST_SYMBOL(rcc_solve),       RCC_HOST_SYMBOL(rcc_solve_triangular),
          RCC_HOST_SYMBOL(rcc_cholesky),    RCC_HOST_SYMBOL(rcc_cholesky_inverse),
          RCC_HOST_SYMBOL(rcc_determinant), RCC_HOST_SYMBOL(rcc_matrix_norm)};
}

} // namespace rcc

using namespace rcc;

rcc_bool rcc_solve(double *X, const double *A, rcc_index Order, const double *B,
                   rcc_index Columns) try {
  static auto *const Solve = RCC_LAPACK(dgesv);
  static auto *const Estimate = RCC_LAPACK(dgecon);
  const double Norm = rcc_matrix_norm(A, Order, Order, 'O');
  if (!Solve || !Estimate || !std::isfinite(Norm) || !isUsable(B, Order * Columns))
    return false;
  const int N = static_cast<int>(Order), Sides = static_cast<int>(Columns);
  std::vector<double> Factors(A, A + Order * Order), Work(4 * Order);
  std::vector<int> Pivots(Order);
  std::copy_n(B, Order * Columns, X);
  int Failure = 0;
  Solve(&N, &Sides, Factors.data(), &N, Pivots.data(), X, &N, &Failure);
  double Condition = 0;
  if (Failure == 0)
    Estimate("O", &N, Factors.data(), &N, &Norm, &Condition, Work.data(), Pivots.data(),
             &Failure FCONE);
  return Failure == 0 && Condition >= DBL_EPSILON;
} catch (const std::bad_alloc &) {
  return false;
}

rcc_bool rcc_solve_triangular(double *X, const double *A, rcc_index Order, const double *B,
                              rcc_index Columns, rcc_bool IsUpper, rcc_bool IsTransposed) {
  for (rcc_index I = 0; I < Order; ++I)
    if (A[I + I * Order] == 0)
      return false;
  if (!isUsable(B, Order * Columns))
    return false;
  const int N = static_cast<int>(Order), Sides = static_cast<int>(Columns);
  const double One = 1;
  const char *Half = IsUpper ? "U" : "L", *Turn = IsTransposed ? "T" : "N";
  std::copy_n(B, Order * Columns, X);
  F77_CALL(dtrsm)("L", Half, Turn, "N", &N, &Sides, &One, A, &N, X, &N FCONE FCONE FCONE FCONE);
  return true;
}

rcc_bool rcc_cholesky(double *Factor, const double *A, rcc_index Order) {
  static auto *const Factorise = RCC_LAPACK(dpotrf);
  if (!Factorise || !isUsable(A, Order * Order))
    return false;
  const int N = static_cast<int>(Order);
  int Failure = 0;
  copyUpper(Factor, A, Order);
  Factorise("U", &N, Factor, &N, &Failure FCONE);
  return Failure == 0;
}

rcc_bool rcc_cholesky_inverse(double *Inverse, const double *A, rcc_index Order) {
  static auto *const Invert = RCC_LAPACK(dpotri);
  if (!Invert || !isUsable(A, Order * Order))
    return false;
  const int N = static_cast<int>(Order);
  int Failure = 0;
  copyUpper(Inverse, A, Order);
  Invert("U", &N, Inverse, &N, &Failure FCONE);
  for (rcc_index Column = 0; Column < Order; ++Column)
    for (rcc_index Row = Column + 1; Row < Order; ++Row)
      Inverse[Row + Column * Order] = Inverse[Column + Row * Order];
  return Failure == 0;
}

// det() is the exponential of a sum of logarithms, and its last bits show it.
double rcc_determinant(const double *A, rcc_index Order) try {
  static auto *const Factorise = RCC_LAPACK(dgetrf);
  if (!Factorise || !isUsable(A, Order * Order))
    return RCC_NAN;
  const int N = static_cast<int>(Order);
  std::vector<double> Factors(A, A + Order * Order);
  std::vector<int> Pivots(Order);
  int Singular = 0;
  Factorise(&N, &N, Factors.data(), &N, Pivots.data(), &Singular);
  if (Singular != 0)
    return 0;
  double Logarithm = 0;
  bool IsNegative = false;
  for (rcc_index I = 0; I < Order; ++I) {
    const double Diagonal = Factors[I + I * Order];
    Logarithm += std::log(std::fabs(Diagonal));
    IsNegative = IsNegative != ((Diagonal < 0) != (Pivots[I] != I + 1));
  }
  return IsNegative ? -std::exp(Logarithm) : std::exp(Logarithm);
} catch (const std::bad_alloc &) {
  return RCC_NAN;
}

double rcc_matrix_norm(const double *X, rcc_index Rows, rcc_index Columns, rcc_index Kind) try {
  static auto *const Measure = RCC_LAPACK(dlange);
  if (!Measure || !isUsable(X, Rows * Columns))
    return RCC_NAN;
  const int M = static_cast<int>(Rows), N = static_cast<int>(Columns);
  const char Letter[] = {static_cast<char>(Kind), 0};
  std::vector<double> Work(Kind == 'I' ? Rows : 0);
  return Measure(Letter, &M, &N, X, &M, Work.data() FCONE);
} catch (const std::bad_alloc &) {
  return RCC_NAN;
}
