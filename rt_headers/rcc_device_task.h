// rcc_device_task.h: a work-item's state: where it is in the grid, its buffers, and how it hands a
// launch back to the host.
#pragma once

#include "rcc_device_launch.h"
#include "rcc_region.h"

// ---- Walking through a range

typedef struct rcc_device_place {
  rcc_index x, y, z;
} rcc_device_place;

RCC_INLINE rcc_device_place rcc_device_seek(const rcc_device_launch *launch, rcc_index count) {
  rcc_index width = launch->end[0] - launch->begin[0], height = launch->end[1] - launch->begin[1];
  if (count < width) // A GPU is slow to divide.
    return (rcc_device_place){launch->begin[0] + count, launch->begin[1], launch->begin[2]};
  return (rcc_device_place){launch->begin[0] + count % width,
                            launch->begin[1] + count / width % height,
                            launch->begin[2] + count / width / height};
}

RCC_INLINE void rcc_device_advance(const rcc_device_launch *launch, rcc_device_place *place) {
  if (++place->x < launch->end[0])
    return;
  place->x = launch->begin[0];
  if (++place->y < launch->end[1])
    return;
  place->y = launch->begin[1];
  place->z++;
}

// ---- Giving up

/// The pointers in the runtime's structs lead to the device's global memory.
typedef struct rcc_device_task {
  rcc_device_status *status;
  rcc_index polls_left;
  char *scratch;
  rcc_index room;
} rcc_device_task;

/// The work-item's own. A function that calls this is given it as one more parameter.
rcc_device_task *rcc_device_self(void);

/// The work-item goes on, but nothing that the launch computes will be used.
RCC_INLINE double rcc_device_leave_to_host(void) {
  rcc_device_self()->status->gave_up = RCC_DEVICE_NEEDS_HOST;
  return RCC_NAN;
}

RCC_INLINE rcc_bool rcc_device_may_continue(void) {
  if (--rcc_device_self()->polls_left > 0)
    return 1;
  rcc_device_self()->status->gave_up = RCC_DEVICE_TOOK_TOO_LONG;
  return 0;
}

// ---- Buffers. A work-item's scratch memory starts with a list of them, and is never freed.
// It may be interleaved, so nothing there is read or written across a multiple of 16 bytes.

enum { RCC_DEVICE_BUFFERS = 32 };

typedef struct rcc_device_buffer {
  rcc_index number, start, bytes;
} rcc_device_buffer;

typedef struct rcc_device_heap {
  rcc_index count, used;
  rcc_device_buffer buffers[RCC_DEVICE_BUFFERS + 1]; // The last takes all that do not fit.
} rcc_device_heap;

RCC_INLINE void rcc_device_clear_heap(void) {
  rcc_device_heap *heap = (rcc_device_heap *)rcc_device_self()->scratch;
  heap->count = 0;
  heap->used = (sizeof *heap + 15) & -16;
}

RCC_INLINE rcc_device_buffer *rcc_device_buffer_of(rcc_index number) {
  rcc_device_heap *heap = (rcc_device_heap *)rcc_device_self()->scratch;
  rcc_index at = 0;
  while (at < heap->count && heap->buffers[at].number != number)
    at++;
  if (at == heap->count) {
    heap->buffers[at].number = number;
    heap->buffers[at].start = heap->buffers[at].bytes = 0;
  }
  if (at == RCC_DEVICE_BUFFERS)
    rcc_device_leave_to_host();
  else if (at == heap->count)
    heap->count++;
  return &heap->buffers[at];
}

RCC_INLINE rcc_index rcc_device_size_of(rcc_type type) {
  return type == RCC_RAW ? 1 : type == RCC_COMPLEX ? 16 : type <= RCC_INTEGER ? 4 : 8;
}

RCC_INLINE void rcc_device_memcpy(void *to, const void *from, rcc_index bytes) {
  for (rcc_index at = 0; at < bytes; at++)
    ((char *)to)[at] = ((const char *)from)[at];
}

RCC_INLINE void rcc_device_memset(void *to, int byte, rcc_index bytes) {
  for (rcc_index at = 0; at < bytes; at++)
    ((char *)to)[at] = (char)byte;
}

RCC_INLINE void *rcc_device_reserve(rcc_index number, rcc_type type, rcc_use use,
                                    rcc_index length) {
  (void)use;
  rcc_device_task *task = rcc_device_self();
  rcc_device_heap *heap = (rcc_device_heap *)task->scratch;
  rcc_device_buffer *buffer = rcc_device_buffer_of(number);
  rcc_index bytes = (length * rcc_device_size_of(type) + 15) & -16;
  if (bytes > buffer->bytes) {
    bytes = bytes > 2 * buffer->bytes ? bytes : 2 * buffer->bytes;
    if (heap->used + bytes > task->room) {
      task->status->gave_up = RCC_DEVICE_NEEDS_ROOM;
      task->status->wanted_room = 2 * (heap->used + bytes);
      return 0;
    }
    buffer->start = heap->used;
    buffer->bytes = bytes;
    heap->used += bytes;
  }
  return task->scratch + buffer->start;
}

RCC_INLINE void *rcc_device_own(rcc_index number, rcc_type type, rcc_use use, rcc_index length,
                                rcc_index owner, const void *data) {
  (void)owner;
  void *copy = rcc_device_reserve(number, type, use, length);
  if (copy && data)
    rcc_device_memcpy(copy, data, length * rcc_device_size_of(type));
  return copy;
}

RCC_INLINE void *rcc_device_grow(rcc_index number, rcc_type type, rcc_index length,
                                 rcc_index old_length) {
  const void *old = rcc_device_self()->scratch + rcc_device_buffer_of(number)->start;
  void *grown = rcc_device_reserve(number, type, RCC_SCRATCH, length);
  if (grown && grown != old)
    rcc_device_memcpy(grown, old, old_length * rcc_device_size_of(type));
  for (rcc_index at = old_length; grown && at < length; at++)
    if (type == RCC_DOUBLE)
      ((double *)grown)[at] = RCC_NA_REAL;
    else if (type < RCC_DOUBLE)
      ((int *)grown)[at] = RCC_NA_INT;
  return grown;
}

RCC_INLINE void rcc_device_swap(rcc_index a, rcc_index b) {
  rcc_device_buffer *first = rcc_device_buffer_of(a), *second = rcc_device_buffer_of(b);
  first->number = b;
  second->number = a;
}

RCC_INLINE rcc_index rcc_device_opaque(rcc_index x) { return x; }
