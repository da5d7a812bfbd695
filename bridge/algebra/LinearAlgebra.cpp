// LinearAlgebra.cpp: solve(), chol(), det() and norm(), without the cost of R's wrappers.
//
// R does not link to LAPACK, but loads a module that does. The routines are looked up through that
// module, so they are the very ones that R would call. LAPACK reports a bad argument with an R
// error, so it is never given an empty matrix; nor one that is not finite.
//
// A small matrix gets the routines of PlainFactors.h instead, if a trial shows them to round as
// this LAPACK does. Only those serve on a worker thread.
#include "bridge/algebra/LinearAlgebra.h"

#include "bridge/algebra/PlainFactors.h"
#include "rt_headers/rcc_routines.h"
#include "rt_headers/rcc_scalar.h"
#include "runtime/Task.h"

#define USE_FC_LEN_T
#define STRICT_R_HEADERS
#include <R_ext/Lapack.h>

#include <dlfcn.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <random>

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

bool isOnMainThread() { return !Task::current() || Task::current()->Host; }

bool solveByLapack(double *X, const double *A, rcc_index Order, const double *B,
                   rcc_index Columns) try {
  static auto *const Solve = RCC_LAPACK(dgesv);
  static auto *const Estimate = RCC_LAPACK(dgecon);
  const double Norm = rcc_matrix_norm(A, Order, Order, 'O');
  if (!Solve || !Estimate || !std::isfinite(Norm))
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

bool choleskyByLapack(double *A, int Order) {
  static auto *const Factorise = RCC_LAPACK(dpotrf);
  int Failure = !Factorise;
  if (Factorise)
    Factorise("U", &Order, A, &Order, &Failure FCONE);
  return Failure == 0;
}

/// It leaves to LAPACK any matrix that may be too near to singular for R.
bool solvePlainly(double *X, const double *A, int Order, const double *B, rcc_index Columns) {
  constexpr double SafeCondition = 1e14;
  double Factors[plain::LargestOrder * plain::LargestOrder], Norm = 0;
  for (int I = 0; I < Order * Order; ++I)
    Norm += std::fabs(Factors[I] = A[I]);
  plain::Pivots Swaps;
  const bool IsModerate = Norm > 1e-150 && Norm < 1e150;
  if (!plain::factorise(Factors, Order, Swaps) || !IsModerate ||
      !(Norm * plain::boundOnInverse(Factors, Order) < SafeCondition))
    return false;
  std::copy_n(B, Order * Columns, X);
  for (rcc_index Column = 0; Column < Columns; ++Column)
    plain::substitute(Factors, Order, Swaps, X + Column * Order);
  return true;
}

/// On positive definite matrices, and on others with zeros in them.
bool agreesWithLapack(int Order, std::mt19937 &Bits) {
  const int Size = Order * Order;
  std::vector<double> A(Size), B(Size), Ours(Size), Theirs(Size);
  auto AreSame = [&] {
    return std::memcmp(Ours.data(), Theirs.data(), Size * sizeof(double)) == 0;
  };
  for (std::vector<double> *Each : {&A, &B})
    std::ranges::generate(*Each, [&] { return Bits() % 4 == 0 ? 0 : Bits() / 3e9 - 0.7; });
  for (int I = 0; I < Order; ++I)
    A[I + (I + 1) % Order * Order] = Order;
  if (!solvePlainly(Ours.data(), A.data(), Order, B.data(), Order) ||
      !solveByLapack(Theirs.data(), A.data(), Order, B.data(), Order) || !AreSame())
    return false;
  copyUpper(Ours.data(), B.data(), Order);
  for (int I = 0; I < Order; ++I)
    Ours[I + I * Order] = Order + 1.1;
  Theirs = Ours;
  return plain::cholesky(Ours.data(), Order) && choleskyByLapack(Theirs.data(), Order) && AreSame();
}

/// Whether LAPACK passes over a factor of zero shows only in an element that is -0.
bool suitsPlainRoutines(const double *A, rcc_index Order) {
  static const bool Agrees = [] {
    std::mt19937
        Bits; // NOLINT(bugprone-random-generator-seed): every process must reach one verdict.
    return std::ranges::all_of(std::array{5, 1, 2, 2, 2, 3, 3, 3, 4, 4, 7, 13, plain::LargestOrder},
                               [&](int Each) { return agreesWithLapack(Each, Bits); });
  }();
  return Agrees && Order <= plain::LargestOrder &&
         std::none_of(A, A + Order * Order, [](double X) { return X == 0 && std::signbit(X); });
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
                   rcc_index Columns) {
  if (!isUsable(A, Order * Order) || !isUsable(B, Order * Columns))
    return false;
  return (suitsPlainRoutines(A, Order) &&
          solvePlainly(X, A, static_cast<int>(Order), B, Columns)) ||
         (isOnMainThread() && solveByLapack(X, A, Order, B, Columns));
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
  if (!isUsable(A, Order * Order))
    return false;
  copyUpper(Factor, A, Order);
  return suitsPlainRoutines(A, Order)
             ? plain::cholesky(Factor, static_cast<int>(Order))
             : isOnMainThread() && choleskyByLapack(Factor, static_cast<int>(Order));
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
  if (plain::Pivots Swaps;
      suitsPlainRoutines(A, Order) && plain::factorise(Factors.data(), N, Swaps)) {
    std::copy_n(Swaps.begin(), Order, Pivots.begin());
  } else {
    if (!isOnMainThread())
      return RCC_NAN;
    std::copy_n(A, Order * Order, Factors.begin());
    Factorise(&N, &N, Factors.data(), &N, Pivots.data(), &Singular);
  }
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
