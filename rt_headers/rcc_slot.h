// rcc_slot.h: the values, guards and buffers of a region, under rcc's runtime or in a package.
#pragma once

#include "rcc_types.h"

typedef struct rcc_task rcc_task;

/// R's types, the numbers in order of promotion.
typedef enum rcc_type {
  RCC_UNBOUND = -1, // A variable that has not been assigned.
  RCC_NULL,
  RCC_LOGICAL,
  RCC_INTEGER,
  RCC_DOUBLE,
  RCC_COMPLEX,
  RCC_RAW,
  RCC_STRING,
  RCC_LIST,
} rcc_type;

typedef struct rcc_complex {
  double re, im;
} rcc_complex;

/// The address of an R object: a string, or an item of a list.
typedef __UINT64_TYPE__ rcc_reference;

/// Vectors up to this length can live in registers.
enum { RCC_SHORT_LENGTH = 16 };
enum { RCC_MOST_DIMENSIONS = 8 };

/// A value on its way into or out of a region. The region's description says which fields count.
typedef struct rcc_slot {
  rcc_index type;
  rcc_index length, rows, columns;
  void *data;
  double values[RCC_SHORT_LENGTH];
} rcc_slot;

/// Where the extents of an input that is an array start in its `values`.
enum { RCC_FIRST_EXTENT = 2 };

/// Leaves for `exit` with `number` as the reason, unless `condition` holds.
#define RCC_GUARD(condition, number, exit)                                                         \
  do {                                                                                             \
    if (RCC_UNLIKELY(!(condition))) {                                                              \
      why = (number);                                                                              \
      goto exit;                                                                                   \
    }                                                                                              \
  } while (0)

// ---- Buffers. Each place that allocates has a number, and reuses its memory when it runs again.
// All of these yield null when memory runs out.

typedef enum rcc_use {
  RCC_SCRATCH,
  RCC_RESULT, // The buffer may be returned, so a long one is an R vector from the start.
} rcc_use;

/// Room for `length` elements, with unspecified contents.
RCC_EXTERN void *rcc_reserve(rcc_task *task, rcc_index buffer, rcc_type type, rcc_use use,
                             rcc_index length);

/// Moves the memory of `owner` into `buffer`, if that is where `data` is. False otherwise.
RCC_EXTERN rcc_bool rcc_take(rcc_task *task, rcc_index buffer, rcc_index owner, const void *data);

/// Gets `data` into `buffer`: by taking the memory of `owner` if it is there, else by copying.
RCC_EXTERN void *rcc_own(rcc_task *task, rcc_index buffer, rcc_type type, rcc_use use,
                         rcc_index length, rcc_index owner, const void *data);

/// Lengthens the contents of `buffer`, in amortised constant time for each element. Those added are
/// NA if they are real numbers, and otherwise unspecified.
RCC_EXTERN void *rcc_grow(rcc_task *task, rcc_index buffer, rcc_type type, rcc_index length,
                          rcc_index old_length);

/// The same, but memory that is outgrown lasts as long as the task, since an exit may show it. All
/// of that together is smaller than what has taken its place.
RCC_EXTERN void *rcc_grow_aside(rcc_task *task, rcc_index buffer, rcc_type type, rcc_index length,
                                rcc_index old_length);

/// Exchanges the memory of two buffers.
RCC_EXTERN void rcc_swap(rcc_task *task, rcc_index a, rcc_index b);

/// Makes buffers numbered below `count` usable. False when memory runs out.
RCC_EXTERN rcc_bool rcc_number_buffers(rcc_task *task, rcc_index count);
