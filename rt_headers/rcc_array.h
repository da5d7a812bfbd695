// rcc_array.h: steps of parallel algorithms that are not kernels. Valid as C and as C++.
#pragma once

#include "rcc_slot.h"

/// Adds to an integer, a float or a double that other elements add to as well, and yields its old
/// value. So `kept[rcc_atomic_add(&count, 1)] = in` appends, in no particular order.
#define rcc_atomic_add(pointer, term) __atomic_fetch_add(pointer, term, __ATOMIC_RELAXED)

/// rcc_prefix_sum(n, out, in) sets out[i] to in[0] + ... + in[i], added in that order. The arrays
/// may be the same one. Integers wrap around.
#define rcc_prefix_sum(n, out, in)                                                                 \
  _Generic(*(out), double: rcc_prefix_sum_doubles, int: rcc_prefix_sum_integers)(n, out, in)

/// rcc_sort(n, values) sorts into increasing order, with missing values last.
#define rcc_sort(n, values)                                                                        \
  _Generic(*(values), double: rcc_sort_doubles, int: rcc_sort_integers)(n, values)

RCC_EXTERN void rcc_prefix_sum_doubles(rcc_index n, double *out, const double *in);
RCC_EXTERN void rcc_prefix_sum_integers(rcc_index n, int *out, const int *in);
RCC_EXTERN void rcc_sort_doubles(rcc_index n, double *values);
RCC_EXTERN void rcc_sort_integers(rcc_index n, int *values);

// ---- For code that is compiled from R

/// Promises that no element is reached through both pointers.
#define RCC_APART(a, b) __builtin_assume_separate_storage(a, b)

/// Turn `n` bytes into integers, and `n` integers into doubles, in place. There must be room.
RCC_EXTERN void rcc_widen_bytes(void *data, rcc_index n);
RCC_EXTERN void rcc_widen_integers(void *data, rcc_index n);

/// For i from 1 to n, makes x[i] the least, or the greatest, of x[i] and x[i - 1] + step. Unless
/// `step` is 0, the elements must be within 2^30. False, with nothing done, if `step` is beyond
/// 2^26, or is not away from the extreme.
RCC_EXTERN rcc_bool rcc_scan_extremes(int *x, rcc_index n, int step, rcc_bool greatest);

/// Whether a standard normal draw is rcc_normals_of() two standard uniform ones.
RCC_EXTERN rcc_bool rcc_inverts_normals(rcc_task *task);

/// Makes `n` of them from pairs that start `stride` apart. Any thread may call it.
RCC_EXTERN void rcc_normals_of(double *out, const double *uniforms, rcc_index stride, rcc_index n);

/// `total` plus each of the terms in turn.
RCC_EXTERN long double rcc_add_terms(long double total, const double *terms, rcc_index n);

/// The position of the first, or the last, of the least of some numbers. None is NaN.
RCC_EXTERN rcc_index rcc_find_least(const double *x, rcc_index length, rcc_bool takes_last);
