// rcc_slice.h: what the code that the slicer writes needs to decide whether a loop may be launched.
//
// The tests are interval arithmetic. A span that comes near the limits of rcc_index turns into one
// that holds everything, and stays so; it then fails every test.
#pragma once

#include "rcc_kernel.h"

typedef __int128_t rcc_wide;

#define RCC_SPAN_LIMIT ((rcc_index)1 << 61)

// ---- Loops

/// How often `for (i = first; i < end; i += stride)` runs; or 0, unless `i` is between `low` and
/// `high` throughout.
RCC_INLINE rcc_index rcc_trips_up(rcc_wide first, rcc_wide end, rcc_wide stride, rcc_wide low,
                                  rcc_wide high) {
  if (first < low || end <= first || end - first > RCC_SPAN_LIMIT || stride <= 0 ||
      stride > RCC_SPAN_LIMIT)
    return 0;
  rcc_index count = (rcc_index)(end - first - 1) / (rcc_index)stride + 1;
  return first + count * stride <= high ? count : 0;
}

/// The same for `i > end` and a negative stride.
#define rcc_trips_down(first, end, stride, low, high)                                              \
  rcc_trips_up(-(rcc_wide)(first), -(rcc_wide)(end), -(rcc_wide)(stride), -(rcc_wide)(high),       \
               -(rcc_wide)(low))

/// A launch that runs to its end. A reduction's groups get at least `grain` elements.
RCC_INLINE rcc_grid rcc_sliced(rcc_grid grid, double grain) {
  grid.must_finish = 1;
  grid.grain = grain > 0 && grain < 1e9 ? (rcc_index)grain + 1 : 0;
  return grid;
}

/// A counter of type int. The optimiser is told that it fits, so that addresses step with it.
RCC_INLINE int rcc_int_counter(rcc_index value) {
  __builtin_assume(value == (int)value);
  return (int)value;
}

/// The number of elements of an array.
#define rcc_length_of(array) (sizeof *(array) ? sizeof(array) / sizeof *(array) : 0)

// ---- Spans

/// Both ends are included.
typedef struct rcc_span {
  rcc_index low, high;
} rcc_span;

RCC_INLINE rcc_span rcc_span_of(rcc_wide low, rcc_wide high) {
  if (low < -RCC_SPAN_LIMIT || high > RCC_SPAN_LIMIT)
    low = -4 * (rcc_wide)RCC_SPAN_LIMIT, high = __INT64_MAX__;
  return (rcc_span){(rcc_index)low, (rcc_index)high};
}

RCC_INLINE rcc_span rcc_at(rcc_index value) { return rcc_span_of(value, value); }

/// What a counter may be. A loop that does not run is given its start.
RCC_INLINE rcc_span rcc_between(rcc_span from, rcc_span to) {
  return rcc_span_of(from.low, to.high > from.low ? to.high : from.low);
}

RCC_INLINE rcc_span rcc_below(rcc_index count) {
  return rcc_span_of(0, count > 0 ? count - 1 : count < -RCC_SPAN_LIMIT ? __INT64_MAX__ : 0);
}

RCC_INLINE rcc_span rcc_shifted(rcc_span a, rcc_span b) {
  return rcc_span_of((rcc_wide)a.low + b.low, (rcc_wide)a.high + b.high);
}

RCC_INLINE rcc_span rcc_scaled(rcc_index factor, rcc_span span) {
  rcc_wide a = (rcc_wide)factor * span.low, b = (rcc_wide)factor * span.high;
  return factor < 0 ? rcc_span_of(b, a) : rcc_span_of(a, b);
}

RCC_INLINE rcc_span rcc_joined(rcc_span a, rcc_span b) {
  return (rcc_span){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

/// The addresses of objects of `size` bytes at these offsets from `base`.
#define rcc_bytes(base, offsets, size)                                                             \
  rcc_shifted(rcc_at((rcc_index)(base)), rcc_shifted(offsets, rcc_below(size)))

// ---- Tests

RCC_INLINE rcc_bool rcc_is_inside(rcc_span span, rcc_index low, rcc_index high) {
  return span.high <= RCC_SPAN_LIMIT && span.low >= low && span.high <= high;
}

RCC_INLINE rcc_bool rcc_spans_are_apart(int written, int count, const rcc_span spans[]) {
  for (int i = 0; i < written; i++)
    for (int j = i + 1; j < count; j++)
      if (spans[i].low <= spans[j].high && spans[j].low <= spans[i].high)
        return 0;
  return 1;
}

/// One term of a subscript such as `i * columns + j`.
typedef struct rcc_axis {
  rcc_index stride;
  rcc_span values;
} rcc_axis;

/// Two subscripts are compared like numerals: if an axis strides further than all the finer ones
/// reach together, they cannot make up for a difference in it. That must be so from the finest of
/// the first `sliced` axes upwards.
RCC_INLINE rcc_bool rcc_axes_are_distinct(int sliced, int count, const rcc_axis axes[]) {
  rcc_wide strides[count], reaches[count], finest = (rcc_wide)1 << 64;
  for (int i = 0; i < count; i++) {
    strides[i] = axes[i].stride < 0 ? -(rcc_wide)axes[i].stride : axes[i].stride;
    reaches[i] = strides[i] * ((rcc_wide)axes[i].values.high - axes[i].values.low);
    if (reaches[i] > RCC_SPAN_LIMIT / count)
      return 0;
    if (axes[i].values.low == axes[i].values.high)
      strides[i] = -1;
    else if (i < sliced && strides[i] < finest)
      finest = strides[i];
  }
  for (int i = 0; i < count; i++) {
    rcc_wide finer = 0;
    for (int j = 0; j < count; j++)
      finer += j != i && strides[j] <= strides[i] ? reaches[j] : 0;
    if (strides[i] >= finest && strides[i] <= finer)
      return 0;
  }
  return 1;
}

#define RCC_COUNTED(type, ...)                                                                     \
  sizeof((type[]){__VA_ARGS__}) / sizeof(type), (type[]) { __VA_ARGS__ }

/// rcc_are_apart(written, spans...): none of the first `written` spans overlaps any other.
#define rcc_are_apart(written, ...) rcc_spans_are_apart(written, RCC_COUNTED(rcc_span, __VA_ARGS__))

/// rcc_are_distinct(sliced, {stride, values}...): the sum of these terms tells the values of the
/// first `sliced` of them.
#define rcc_are_distinct(sliced, ...)                                                              \
  rcc_axes_are_distinct(sliced, RCC_COUNTED(rcc_axis, __VA_ARGS__))
