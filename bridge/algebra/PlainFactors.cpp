#include "bridge/algebra/PlainFactors.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstddef>

namespace rcc::plain {
namespace {

template <typename Number> struct Square {
  Number &operator()(int Row, int Column) const { return Data[Row + Column * Order]; }

  Number *Data;
  std::ptrdiff_t Order;
};

/// Gustavson's recursion on the rows and columns from `First` to before `End`. Where it splits
/// decides the roundings.
bool choleskyOf(Square<double> A, int First, int End) {
  if (End - First == 1) {
    const bool IsPositive = A(First, First) > 0;
    A(First, First) = std::sqrt(A(First, First));
    return IsPositive;
  }
  const int Middle = First + (End - First) / 2;
  if (!choleskyOf(A, First, Middle))
    return false;
  for (int I = First; I < Middle; ++I)
    for (int J = Middle; J < End; ++J) {
      double Rest = A(I, J);
      for (int K = First; K < I; ++K)
        Rest -= A(K, I) * A(K, J);
      A(I, J) = Rest / A(I, I);
    }
  for (int J = Middle; J < End; ++J)
    for (int I = Middle; I <= J; ++I) {
      double Dot = 0;
      for (int K = First; K < Middle; ++K)
        Dot += A(K, I) * A(K, J);
      A(I, J) -= Dot;
    }
  return choleskyOf(A, Middle, End);
}

} // namespace

bool factorise(double *Data, int Order, Pivots &Swaps) {
  const Square<double> A{Data, Order};
  for (int K = 0; K < Order; ++K) {
    int Largest = K;
    for (int I = K + 1; I < Order; ++I)
      Largest = std::fabs(A(I, K)) > std::fabs(A(Largest, K)) ? I : Largest;
    Swaps[K] = Largest + 1;
    for (int J = 0; Largest != K && J < Order; ++J)
      std::swap(A(K, J), A(Largest, J));
    if (!std::isnormal(A(K, K)))
      return false;
    const double Reciprocal = 1 / A(K, K);
    for (int I = K + 1; I < Order; ++I) {
      const double Multiplier = A(I, K) *= Reciprocal;
      for (int J = K + 1; J < Order; ++J)
        A(I, J) -= Multiplier * A(K, J);
    }
  }
  return true;
}

// A zero is passed over, which shows in its sign.
void substitute(const double *Factors, int Order, const Pivots &Swaps, double *X) {
  const Square<const double> A{Factors, Order};
  for (int K = 0; K < Order; ++K)
    std::swap(X[K], X[Swaps[K] - 1]);
  for (int K = 0; K < Order; ++K)
    if (const double Known = X[K]; Known != 0)
#pragma clang loop vectorize(disable) unroll(disable) // A wide load would wait for narrow stores.
      for (int I = K + 1; I < Order; ++I)
        X[I] -= Known * A(I, K);
  for (int K = Order; K-- > 0;)
    if (X[K] != 0) {
      const double Known = X[K] /= A(K, K);
#pragma clang loop vectorize(disable) unroll(disable)
      for (int I = 0; I < K; ++I)
        X[I] -= Known * A(I, K);
    }
}

// It solves with the sizes of the factors' elements, so that nothing cancels (Higham 1987).
double boundOnInverse(const double *Factors, int Order) {
  const Square<const double> A{Factors, Order};
  std::array<double, LargestOrder> Sums; // NOLINT(cppcoreguidelines-pro-type-member-init)
  for (int J = 0; J < Order; ++J) {
    double Sum = 1;
    for (int I = 0; I < J; ++I)
      Sum += std::fabs(A(I, J)) * Sums[I];
    Sums[J] = Sum / std::fabs(A(J, J));
  }
  double Total = 0;
  for (int J = Order; J-- > 0; Total += Sums[J])
    for (int I = J + 1; I < Order; ++I)
      Sums[J] += std::fabs(A(I, J)) * Sums[I];
  return Total;
}

bool cholesky(double *A, int Order) { return choleskyOf({A, Order}, 0, Order); }

} // namespace rcc::plain
