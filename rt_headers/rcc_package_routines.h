// rcc_package_routines.h: draws, and the routines on whole vectors. Most of the work is R's.
#pragma once

#include "rcc_maths.h"
#include "rcc_modulo.h"
#include "rcc_package_loops.h"
#include "rcc_random.h"
#include "rcc_routines.h"

/// What differs between versions and builds of R. It is found out at the first call.
static struct {
  rcc_bool is_known, is_usable, rounds_to_double, uses_series, rounds_each_step;
  rcc_bool knows_products, adds_plainly;
} rcc_this_r;

#define rcc_rounds_to_double rcc_this_r.rounds_to_double
#define rcc_uses_series rcc_this_r.uses_series
#define rcc_rounds_each_step rcc_this_r.rounds_each_step
#define rcc_adds_plainly rcc_this_r.adds_plainly

/// A warning ends the native call before it gets here.
#define rcc_unless_warned(task, result) ((void)(task), (result))

RCC_EXTERN double rcc_fractional_modulo(double a, double b) { return rcc_extended_modulo(a, b); }
RCC_EXTERN double rcc_fractional_quotient(double a, double b) {
  return rcc_extended_quotient(a, b);
}

RCC_EXTERN void rcc_widen_bytes(void *data, rcc_index n) {
  while (n-- > 0)
    ((int *)data)[n] = ((unsigned char *)data)[n];
}

RCC_EXTERN void rcc_widen_integers(void *data, rcc_index n) {
  for (int narrow; n-- > 0;) {
    memcpy(&narrow, (int *)data + n, sizeof narrow);
    const double wide = narrow;
    memcpy((double *)data + n, &wide, sizeof wide);
  }
}

// ---- Asking R

/// A vector has no columns.
typedef struct rcc_operand {
  const void *data;
  rcc_type type;
  rcc_index rows, columns;
} rcc_operand;

#define RCC_VECTOR(data, length) ((rcc_operand){data, RCC_DOUBLE, length, -1})
#define RCC_MATRIX(data, rows, columns) ((rcc_operand){data, RCC_DOUBLE, rows, columns})
#define RCC_NOTHING RCC_VECTOR(NULL, 0)
#define RCC_QUIETLY(code) "tryCatch(" code ", error = function(e) NULL, warning = function(w) NULL)"

RCC_EXTERN SEXP rcc_copy_to_r(rcc_operand x) {
  SEXP copy = x.columns < 0 ? Rf_allocVector(rcc_type_in_r(x.type), x.rows)
                            : Rf_allocMatrix(rcc_type_in_r(x.type), (int)x.rows, (int)x.columns);
  if (x.data && XLENGTH(copy) > 0)
    memcpy(rcc_data_of(copy), x.data, rcc_bytes_for(x.type, XLENGTH(copy)));
  return copy;
}

/// Calls the function in `text`, which `parsed` keeps. False unless it gives `length` elements.
RCC_EXTERN rcc_bool rcc_ask(SEXP *parsed, const char *text, void *answer, rcc_type type,
                            rcc_index length, rcc_operand a, rcc_operand b, double k) {
  if (!*parsed)
    R_PreserveObject(*parsed = R_ParseEvalString(text, R_BaseEnv));
  SEXP call = PROTECT(Rf_lang4(*parsed, R_NilValue, R_NilValue, R_NilValue));
  SETCADR(call, rcc_copy_to_r(a));
  SETCADDR(call, rcc_copy_to_r(b));
  SETCADDDR(call, Rf_ScalarReal(k));
  SEXP given = PROTECT(Rf_eval(call, R_BaseEnv));
  const rcc_bool fits = (SEXPTYPE)TYPEOF(given) == rcc_type_in_r(type) && XLENGTH(given) == length;
  if (fits && length > 0)
    memcpy(answer, rcc_data_of(given), rcc_bytes_for(type, length));
  UNPROTECT(2);
  return fits;
}

/// Sets `is_answered`.
#define RCC_ASK(code, ...)                                                                         \
  static SEXP parsed;                                                                              \
  const rcc_bool is_answered = rcc_ask(&parsed, "function(a, b, k) " code, __VA_ARGS__)

// ---- Random numbers

RCC_EXTERN __attribute__((noinline)) void rcc_load_generator(rcc_task *task) {
  GetRNGstate();
  task->has_drawn = 1;
}

RCC_EXTERN inline double rcc_draw(rcc_task *task, rcc_distribution from, double a, double b) {
  if (RCC_UNLIKELY(!task->has_drawn))
    rcc_load_generator(task);
  // clang-format off
  switch (from) {
  case RCC_RUNIF: return Rf_runif(a, b);
  case RCC_RNORM: return Rf_rnorm(a, b);
  case RCC_REXP: return Rf_rexp(a);
  case RCC_RGAMMA: return Rf_rgamma(a, b);
  case RCC_RBETA: return Rf_rbeta(a, b);
  case RCC_RCHISQ: return Rf_rchisq(a);
  case RCC_RT: return Rf_rt(a);
  case RCC_RLNORM: return Rf_rlnorm(a, b);
  case RCC_RLOGIS: return Rf_rlogis(a, b);
  case RCC_RCAUCHY: return Rf_rcauchy(a, b);
  case RCC_RWEIBULL: return Rf_rweibull(a, b);
  case RCC_RBINOM: return a < INT_MAX ? Rf_rbinom(a, b) : RCC_NAN; // R may warn of a larger size.
  case RCC_RPOIS: return Rf_rpois(a);
  case RCC_RGEOM: return Rf_rgeom(a);
  case RCC_RINDEX: return R_unif_index(a);
  case RCC_RF: return Rf_rf(a, b);
  case RCC_RNBINOM: return Rf_rnbinom(a, b);
  case RCC_RNBINOM_MU: return Rf_rnbinom_mu(a, b);
  default: return RCC_NAN;
  }
  // clang-format on
}

RCC_EXTERN rcc_bool rcc_draw_doubles(double *out, rcc_task *task, rcc_distribution from, double a,
                                     double b, rcc_index n) {
  for (rcc_index i = 0; i < n; i++)
    if (rcc_is_nan(out[i] = rcc_draw(task, from, a, b)))
      return 0;
  return 1;
}

RCC_EXTERN rcc_bool rcc_draw_integers(int *out, rcc_task *task, rcc_distribution from, double a,
                                      double b, rcc_index n) {
  for (rcc_index i = 0; i < n; i++)
    if ((out[i] = rcc_as_integer(rcc_draw(task, from, a, b))) == RCC_NA_INT)
      return 0;
  return 1;
}

RCC_EXTERN rcc_bool rcc_draw_by_weight(int *picks, rcc_task *task, double *points RCC_UNUSED,
                                       rcc_index n, double *weights, rcc_index size,
                                       rcc_bool replace) {
  const double count = (double)n;
  rcc_index positive = 0;
  for (rcc_index i = 0; i < size; i++) {
    if (!(weights[i] >= 0 && weights[i] < RCC_INF))
      return 0;
    positive += weights[i] > 0;
  }
  if (positive == 0 || (!replace && positive < n))
    return 0;
  if (task->has_drawn)
    PutRNGstate();
  RCC_ASK("sample.int(length(a), b, k == 1, a)", picks, RCC_INTEGER, n, RCC_VECTOR(weights, size),
          RCC_VECTOR(&count, 1), replace);
  task->has_drawn = 0;
  return is_answered;
}

// ---- Sorting and searching

RCC_INLINE rcc_bool rcc_comes_first(double a, double b, rcc_bool decreasing) {
  return (decreasing ? a > b : a < b) || (rcc_is_nan(b) && !rcc_is_nan(a));
}

/// A merge sort, of runs that double.
RCC_EXTERN rcc_bool rcc_order_of(int *positions, const double *x, rcc_index n,
                                 rcc_bool decreasing) {
  int *const spare = malloc(rcc_bytes_for(RCC_INTEGER, n + 1)), *from = positions, *to = spare;
  if (!spare)
    return 0;
  for (rcc_index i = 0; i < n; i++)
    from[i] = (int)i;
  for (rcc_index run = 1; run < n; run *= 2) {
    for (rcc_index at = 0; at < n;) {
      const rcc_index middle = rcc_index_min(at + run, n), end = rcc_index_min(middle + run, n);
      for (rcc_index left = at, right = middle; at < end; at++) {
        const rcc_bool is_right =
            left == middle ||
            (right < end && rcc_comes_first(x[from[right]], x[from[left]], decreasing));
        to[at] = from[is_right ? right++ : left++];
      }
    }
    int *const sorted = to;
    to = from;
    from = sorted;
  }
  for (rcc_index i = 0; i < n; i++)
    positions[i] = from[i] + 1;
  free(spare);
  return 1;
}

RCC_EXTERN rcc_bool rcc_order_of_integers(int *positions, const int *x, rcc_index n,
                                          rcc_bool decreasing) {
  double *wide = malloc(rcc_bytes_for(RCC_DOUBLE, n + 1));
  for (rcc_index i = 0; wide && i < n; i++)
    wide[i] = rcc_as_double(x[i]);
  const rcc_bool is_done = wide && (n < 1 || rcc_order_of(positions, wide, n, decreasing));
  free(wide);
  return is_done;
}

/// Which of two zeros is in the middle depends on how R sorts.
RCC_EXTERN double rcc_median(double *x, rcc_index n) {
  rcc_bool has_minus_zero = 0;
  for (rcc_index i = 0; i < n; i++) {
    if (rcc_is_nan(x[i]))
      return RCC_NA_REAL;
    has_minus_zero |= x[i] == 0 && 1 / x[i] < 0;
  }
  if (n == 0)
    return RCC_NA_REAL;
  Rf_rPsort(x, (int)n, (int)(n / 2));
  if (n % 2 == 1)
    return x[n / 2] == 0 && has_minus_zero ? RCC_NAN : x[n / 2];
  double below = x[0];
  for (rcc_index i = 1; i < n / 2; i++)
    below = x[i] > below ? x[i] : below;
  const long double a = below, b = x[n / 2], mean = (0 + a + b) / 2;
  return (double)(rcc_is_finite((double)mean) ? mean + ((a - mean) + (b - mean)) / 2 : mean);
}

RCC_EXTERN rcc_bool rcc_match(int *positions, const double *x, rcc_index n, const double *table,
                              rcc_index size) {
  RCC_ASK("match(a, b, 0L)", positions, RCC_INTEGER, n, RCC_VECTOR(x, n), RCC_VECTOR(table, size),
          0);
  return is_answered;
}

RCC_EXTERN rcc_index rcc_find_duplicate(rcc_operand x) {
  int position = 0;
  RCC_ASK("anyDuplicated.default(a)", &position, RCC_INTEGER, 1, x, RCC_NOTHING, 0);
  return is_answered ? position : -1;
}

RCC_EXTERN rcc_index rcc_first_duplicate(const double *x, rcc_index n) {
  return rcc_find_duplicate(RCC_VECTOR(x, n));
}

RCC_EXTERN rcc_index rcc_first_duplicate_integer(const int *x, rcc_index n) {
  return rcc_find_duplicate((rcc_operand){x, RCC_INTEGER, n, -1});
}

RCC_EXTERN rcc_bool rcc_count_breaks(int *counts, const double *x, rcc_index n,
                                     const double *breaks, rcc_index size, rcc_bool strictly) {
  RCC_ASK(
      "if (identical(is.unsorted(b), FALSE) && !anyNA(b)) findInterval(a, b, left.open = k > 0)",
      counts, RCC_INTEGER, n, RCC_VECTOR(x, n), RCC_VECTOR(breaks, size), strictly);
  return is_answered;
}

RCC_EXTERN rcc_index rcc_select_positions(int *positions, const int *flags, rcc_index n,
                                          rcc_index first) {
  rcc_index kept = 0;
  for (rcc_index i = 0; i < n; kept += flags[i++] != 0)
    positions[kept] = (int)(first + i);
  return kept;
}

// ---- Matrices

RCC_EXTERN void rcc_row_totals(double *totals, const double *x, rcc_index rows, rcc_index columns,
                               rcc_bool averages) {
  for (rcc_index row = 0; row < rows; row++) {
    long double total = 0;
    for (rcc_index column = 0; column < columns; column++)
      total += x[row + column * rows];
    totals[row] = (double)(averages ? total / columns : total);
  }
}

RCC_EXTERN void rcc_transpose_doubles(double *out, const double *x, rcc_index rows,
                                      rcc_index columns) {
  for (rcc_index row = 0; row < rows; row++)
    for (rcc_index column = 0; column < columns; column++)
      out[column + row * columns] = x[row + column * rows];
}

RCC_EXTERN void rcc_transpose_integers(int *out, const int *x, rcc_index rows, rcc_index columns) {
  for (rcc_index row = 0; row < rows; row++)
    for (rcc_index column = 0; column < columns; column++)
      out[column + row * columns] = x[row + column * rows];
}

/// `b[k, column]` is at `k * down + column * across`.
RCC_INLINE void rcc_add_columns(double *restrict product, const double *a, const double *b,
                                rcc_index rows, rcc_index inner, rcc_index columns, rcc_index down,
                                rcc_index across) {
  for (rcc_index column = 0; column < columns; column++, product += rows) {
    for (rcc_index row = 0; row < rows; row++)
      product[row] = 0;
    for (rcc_index k = 0; k < inner; k++)
      for (rcc_index row = 0; row < rows; row++)
        product[row] += a[row + k * rows] * b[k * down + column * across];
  }
}

RCC_EXTERN void rcc_matrix_product(double *product, const double *a, const double *b,
                                   rcc_index rows, rcc_index inner, rcc_index columns) {
  rcc_add_columns(product, a, b, rows, inner, columns, 1, inner);
}

RCC_EXTERN void rcc_cross_product(double *product, const double *a, const double *b, rcc_index rows,
                                  rcc_index inner, rcc_index columns, rcc_bool turns_first) {
  if (!turns_first)
    rcc_add_columns(product, a, b, rows, inner, columns, columns, 1);
  for (rcc_index column = 0; turns_first && column < columns; column++)
    for (rcc_index row = 0; row < rows; row++) {
      double total = 0;
      for (rcc_index k = 0; k < inner; k++)
        total += a[k + row * inner] * b[k + column * inner];
      product[row + column * rows] = total;
    }
}

RCC_EXTERN void rcc_blas_product(double *product, const double *a, const double *b, rcc_index rows,
                                 rcc_index inner, rcc_index columns, rcc_index form) {
  if (rcc_adds_plainly) {
    if (form == RCC_A_B)
      rcc_matrix_product(product, a, b, rows, inner, columns);
    else
      rcc_cross_product(product, a, b, rows, inner, columns, rcc_turns_first(form));
    return;
  }
  RCC_ASK("switch(k, a %*% b, crossprod(a, b), tcrossprod(a, b), crossprod(a), tcrossprod(a))",
          product, RCC_DOUBLE, rows * columns,
          rcc_turns_first(form) ? RCC_MATRIX(a, inner, rows) : RCC_MATRIX(a, rows, inner),
          form >= RCC_AT_A         ? RCC_NOTHING
          : rcc_turns_second(form) ? RCC_MATRIX(b, columns, inner)
                                   : RCC_MATRIX(b, inner, columns),
          (double)form + 1);
  (void)is_answered; // The extents agree.
}

RCC_EXTERN rcc_bool rcc_solve(double *x, const double *a, rcc_index n, const double *b,
                              rcc_index columns) {
  RCC_ASK(RCC_QUIETLY("solve.default(a, b)"), x, RCC_DOUBLE, n * columns, RCC_MATRIX(a, n, n),
          RCC_MATRIX(b, n, columns), 0);
  return is_answered;
}

RCC_EXTERN rcc_bool rcc_solve_triangular(double *x, const double *a, rcc_index n, const double *b,
                                         rcc_index columns, rcc_bool upper, rcc_bool transposed) {
  RCC_ASK(RCC_QUIETLY("backsolve(a, b, upper.tri = k %% 2 == 1, transpose = k >= 2)"), x,
          RCC_DOUBLE, n * columns, RCC_MATRIX(a, n, n), RCC_MATRIX(b, n, columns),
          upper + 2 * transposed);
  return is_answered;
}

RCC_EXTERN rcc_bool rcc_cholesky(double *factor, const double *a, rcc_index n) {
  RCC_ASK(RCC_QUIETLY("chol.default(a)"), factor, RCC_DOUBLE, n * n, RCC_MATRIX(a, n, n),
          RCC_NOTHING, 0);
  return is_answered;
}

RCC_EXTERN rcc_bool rcc_cholesky_inverse(double *inverse, const double *a, rcc_index n) {
  RCC_ASK(RCC_QUIETLY("chol2inv(a)"), inverse, RCC_DOUBLE, n * n, RCC_MATRIX(a, n, n), RCC_NOTHING,
          0);
  return is_answered;
}

RCC_EXTERN double rcc_determinant(const double *a, rcc_index n) {
  double determinant = 0;
  RCC_ASK(RCC_QUIETLY("det(a)"), &determinant, RCC_DOUBLE, 1, RCC_MATRIX(a, n, n), RCC_NOTHING, 0);
  return is_answered ? determinant : RCC_NAN;
}

RCC_EXTERN double rcc_matrix_norm(const double *x, rcc_index rows, rcc_index columns,
                                  rcc_index kind) {
  double norm = 0;
  RCC_ASK(RCC_QUIETLY("norm(a, intToUtf8(k))"), &norm, RCC_DOUBLE, 1, RCC_MATRIX(x, rows, columns),
          RCC_NOTHING, (double)kind);
  return is_answered ? norm : RCC_NAN;
}
