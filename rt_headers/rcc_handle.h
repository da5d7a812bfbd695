// rcc_handle.h: vectors on the heap, whose references the compiler counts. Valid as C and as C++.
//
//   rcc_doubles squares(rcc_index n) {
//     rcc_doubles result = rcc_new_doubles(n);
//     for (rcc_index i = 0; result && i < n; i++) result->data[i] = i * i;
//     return result;
//   }
//
// A variable owns a reference, an argument is borrowed, and a result carries one reference for the
// caller.
#pragma once

#include "rcc_types.h"

typedef struct rcc_double_vector {
  rcc_index references;
  const rcc_index length;
  double data[];
} *rcc_doubles;

typedef struct rcc_integer_vector {
  rcc_index references;
  const rcc_index length;
  int data[];
} *rcc_integers;

/// A vector of `n` zeros. Null if `n` is negative or there is no memory.
RCC_EXTERN rcc_doubles rcc_new_doubles(rcc_index n) __attribute__((malloc));
RCC_EXTERN rcc_integers rcc_new_integers(rcc_index n) __attribute__((malloc));

/// How many vectors exist in this process.
RCC_EXTERN rcc_index rcc_live_vectors(void);

// ---- For the host and for generated code. Dialect code may not call these.

/// Both are atomic, and do nothing with null.
RCC_EXTERN void rcc_retain(void *handle);
RCC_EXTERN void rcc_release(void *handle);

/// Does something to the handles in `object`, and returns `object`.
typedef void *rcc_action(void *object);

RCC_INLINE void *rcc_retain_at(void *place) {
  rcc_retain(*(void **)place);
  return place;
}

RCC_INLINE void *rcc_release_at(void *place) {
  rcc_release(*(void **)place);
  *(void **)place = 0;
  return place;
}

/// Acts on `count` members of `size` bytes, the first of which is at `offset`.
RCC_INLINE void rcc_act_on_members(rcc_action *action, void *object, rcc_index offset,
                                   rcc_index count, rcc_index size) {
  for (rcc_index i = 0; i < count; i++)
    action((char *)object + offset + i * size);
}
