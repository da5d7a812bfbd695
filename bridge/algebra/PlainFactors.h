// PlainFactors.h: LU and Cholesky factors of small matrices, rounded as by the reference LAPACK.
//
// For a few rows, LAPACK spends most of its time on calls, and only R's thread may make them. Each
// `A` is square and finite, and is overwritten.
#pragma once

#include <array>

namespace rcc::plain {

constexpr int LargestOrder = 32;

using Pivots = std::array<int, LargestOrder>; ///< From 1, as LAPACK counts.

/// With partial pivoting. False if a pivot is zero, tiny or not finite.
bool factorise(double *A, int Order, Pivots &Swaps);
/// Turns a right-hand side into the solution, given those factors.
void substitute(const double *Factors, int Order, const Pivots &Swaps, double *X);
/// At least the 1-norm of the inverse of the matrix that has these factors.
double boundOnInverse(const double *Factors, int Order);

/// Of the upper triangle. False unless it is positive definite.
bool cholesky(double *A, int Order);

} // namespace rcc::plain
