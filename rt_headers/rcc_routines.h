// rcc_routines.h: routines that work on a whole vector or matrix at once.
//
// Most take doubles, which hold every logical and integer exactly. They write to memory that none
// of their inputs overlaps. Positions count from 1. Each yields false where it leaves the case to
// R, which includes running out of memory. None of them raises an R condition.
#pragma once

#include "rcc_types.h"

/// Only for portable code, which finds them out about the R that runs it: see rcc_package_entry.h.
extern const rcc_bool rcc_uses_series, rcc_rounds_each_step, rcc_adds_plainly;

// ---- Sorting and searching

/// Ties keep their order. NA and NaN tie, and come last.
RCC_EXTERN rcc_bool rcc_order_of(int *positions, const double *x, rcc_index n, rcc_bool decreasing);
RCC_EXTERN rcc_bool rcc_order_of_integers(int *positions, const int *x, rcc_index n,
                                          rcc_bool decreasing);

/// Rearranges `x`. NA if any element is missing, or there is none; another NaN if R must decide.
RCC_EXTERN double rcc_median(double *x, rcc_index n);

/// Where each of `x` first occurs in `table`, or 0, by rcc_matches().
RCC_EXTERN rcc_bool rcc_match(int *positions, const double *x, rcc_index n, const double *table,
                              rcc_index size);

/// Where an element first matches an earlier one, or 0. In place of false, -1.
RCC_EXTERN rcc_index rcc_first_duplicate(const double *x, rcc_index n);
RCC_EXTERN rcc_index rcc_first_duplicate_integer(const int *x, rcc_index n);

/// How many of the ascending `breaks` are at most each of `x`, or below it if `strictly`.
RCC_EXTERN rcc_bool rcc_count_breaks(int *counts, const double *x, rcc_index n,
                                     const double *breaks, rcc_index size, rcc_bool strictly);

/// Writes `first + i` for each flag `i` that is not 0, and yields how many those are. It needs room
/// for `n`.
RCC_EXTERN rcc_index rcc_select_positions(int *positions, const int *flags, rcc_index n,
                                          rcc_index first);

// ---- Matrices

/// The sum, or the mean, of each row, added in order and in long double.
RCC_EXTERN void rcc_row_totals(double *totals, const double *x, rcc_index rows, rcc_index columns,
                               rcc_bool averages);

/// product = a %*% b, for an `a` of rows x inner and a `b` of inner x columns. These are R's bits
/// only if the BLAS adds the terms of each element in order.
RCC_EXTERN void rcc_matrix_product(double *product, const double *a, const double *b,
                                   rcc_index rows, rcc_index inner, rcc_index columns);
/// The same where what is stored is the transpose of `a`, if `turns_first`, or else of `b`.
RCC_EXTERN void rcc_cross_product(double *product, const double *a, const double *b, rcc_index rows,
                                  rcc_index inner, rcc_index columns, rcc_bool turns_first);

/// The call in R that a product stands for. Each may reach other code in a BLAS.
typedef enum rcc_product {
  RCC_A_B,  ///< a %*% b
  RCC_AT_B, ///< crossprod(a, b)
  RCC_A_BT, ///< tcrossprod(a, b)
  RCC_AT_A, ///< crossprod(a)
  RCC_A_AT, ///< tcrossprod(a)
} rcc_product;

RCC_INLINE rcc_bool rcc_turns_first(rcc_index form) { return form == RCC_AT_B || form == RCC_AT_A; }
RCC_INLINE rcc_bool rcc_turns_second(rcc_index form) {
  return form == RCC_A_BT || form == RCC_A_AT;
}

/// R's bits with any BLAS. `form` is an rcc_product; if it has one operand, `b` is `a`.
RCC_EXTERN void rcc_blas_product(double *product, const double *a, const double *b, rcc_index rows,
                                 rcc_index inner, rcc_index columns, rcc_index form);

// The rest give the bits of the LAPACK that R calls. Each `a` is n x n. On a worker thread, they
// fail wherever they would have to call it.

RCC_EXTERN rcc_bool rcc_solve(double *x, const double *a, rcc_index n, const double *b,
                              rcc_index columns);
RCC_EXTERN rcc_bool rcc_solve_triangular(double *x, const double *a, rcc_index n, const double *b,
                                         rcc_index columns, rcc_bool upper, rcc_bool transposed);
RCC_EXTERN rcc_bool rcc_cholesky(double *factor, const double *a, rcc_index n);
/// The inverse of the matrix whose Cholesky factor is `a`.
RCC_EXTERN rcc_bool rcc_cholesky_inverse(double *inverse, const double *a, rcc_index n);

// These two give NaN in place of false.
RCC_EXTERN double rcc_determinant(const double *a, rcc_index n);
/// `kind` is LAPACK's letter for the norm.
RCC_EXTERN double rcc_matrix_norm(const double *x, rcc_index rows, rcc_index columns,
                                  rcc_index kind);

/// `x` has these extents, and `out` gets them the other way round.
RCC_EXTERN void rcc_transpose_doubles(double *out, const double *x, rcc_index rows,
                                      rcc_index columns);
RCC_EXTERN void rcc_transpose_integers(int *out, const int *x, rcc_index rows, rcc_index columns);
