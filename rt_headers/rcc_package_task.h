// rcc_package_task.h: the state of one thread during a call, and the memory that it owns.
#pragma once

#include "rcc_scalar.h"
#include "rcc_slot.h"

typedef struct rcc_buffer {
  void *data;
  size_t bytes;
  SEXP vector; // That holds `data`, unless it came from malloc().
} rcc_buffer;

struct rcc_task {
  rcc_buffer *buffers;
  rcc_index buffer_count;
  uintptr_t stack_limit;
  unsigned ticks;

  // Of R's own thread.
  SEXP kept; // A pairlist of what must outlast the collector until the call ends.
  unsigned long number;
  rcc_bool has_drawn;

  // Of a thread that works on a part of a loop, and so must not touch R.
  const int *outcome; // Of all the parts.
  double deadline;
};

RCC_INLINE rcc_bool rcc_is_worker(const rcc_task *task) { return task->outcome != NULL; }

/// Past this depth R takes over, and so decides whether a recursion is too deep.
RCC_INLINE uintptr_t rcc_stack_limit(void) {
  return (uintptr_t)__builtin_frame_address(0) - (256 << 10);
}

RCC_INLINE rcc_bool rcc_has_stack(const rcc_task *task) {
  return (uintptr_t)__builtin_frame_address(0) > task->stack_limit;
}

RCC_EXTERN SEXP rcc_keep(rcc_task *task, SEXP object) {
  SETCDR(task->kept, Rf_cons(object, CDR(task->kept)));
  return object;
}

// ---- Buffers

RCC_INLINE SEXPTYPE rcc_type_in_r(rcc_index type) {
  return type == RCC_DOUBLE    ? REALSXP
         : type == RCC_INTEGER ? INTSXP
         : type == RCC_RAW     ? RAWSXP
                               : LGLSXP;
}

RCC_INLINE size_t rcc_bytes_for(rcc_index type, rcc_index length) {
  return (size_t)length * (type == RCC_DOUBLE ? sizeof(double) : type == RCC_RAW ? 1 : sizeof(int));
}

RCC_INLINE void *rcc_data_of(SEXP vector) {
  return TYPEOF(vector) == REALSXP  ? (void *)REAL(vector)
         : TYPEOF(vector) == RAWSXP ? (void *)RAW(vector)
         : TYPEOF(vector) == LGLSXP ? (void *)LOGICAL(vector)
                                    : (void *)INTEGER(vector);
}

RCC_EXTERN void rcc_release(rcc_buffer *old) {
  if (!old->vector)
    free(old->data);
  *old = (rcc_buffer){NULL, 0, NULL};
}

RCC_EXTERN void rcc_release_all(rcc_task *task) {
  while (task->buffer_count > 0)
    rcc_release(&task->buffers[--task->buffer_count]);
  free(task->buffers);
  task->buffers = NULL;
}

RCC_EXTERN rcc_bool rcc_number_buffers(rcc_task *task, rcc_index count) {
  if (count <= task->buffer_count)
    return 1;
  rcc_buffer *more = realloc(task->buffers, 2 * (size_t)count * sizeof *more);
  if (!more)
    return 0;
  task->buffers = more;
  while (task->buffer_count < 2 * count)
    more[task->buffer_count++] = (rcc_buffer){NULL, 0, NULL};
  return 1;
}

RCC_EXTERN __attribute__((noinline)) void *
rcc_replace(rcc_task *task, rcc_buffer *target, rcc_type type, rcc_use use, rcc_index length) {
  const size_t needed = rcc_bytes_for(type, length + 1), roomy = target->bytes + target->bytes / 2;
  if (use == RCC_RESULT && !target->data && length >= 512 && !rcc_is_worker(task)) {
    SEXP vector = rcc_keep(task, Rf_allocVector(rcc_type_in_r(type), length));
    *target = (rcc_buffer){rcc_data_of(vector), rcc_bytes_for(type, length), vector};
    return target->data;
  }
  rcc_release(target);
  target->data = malloc(needed > roomy ? needed : roomy);
  target->bytes = !target->data ? 0 : needed > roomy ? needed : roomy;
  return target->data;
}

RCC_EXTERN void *rcc_reserve(rcc_task *task, rcc_index buffer, rcc_type type, rcc_use use,
                             rcc_index length) {
  rcc_buffer *target = &task->buffers[buffer];
  return target->data && rcc_bytes_for(type, length) <= target->bytes
             ? target->data
             : rcc_replace(task, target, type, use, length);
}

RCC_EXTERN void rcc_swap(rcc_task *task, rcc_index a, rcc_index b) {
  const rcc_buffer first = task->buffers[a];
  task->buffers[a] = task->buffers[b];
  task->buffers[b] = first;
}

RCC_EXTERN rcc_bool rcc_take(rcc_task *task, rcc_index buffer, rcc_index owner, const void *data) {
  const rcc_bool is_there = data && task->buffers[owner].data == data;
  if (is_there)
    rcc_swap(task, buffer, owner);
  return is_there;
}

RCC_EXTERN void *rcc_own(rcc_task *task, rcc_index buffer, rcc_type type, rcc_use use,
                         rcc_index length, rcc_index owner, const void *data) {
  if (rcc_take(task, buffer, owner, data))
    return task->buffers[buffer].data;
  void *copy = rcc_reserve(task, buffer, type, use, length);
  if (copy && data)
    memmove(copy, data, rcc_bytes_for(type, length));
  return copy;
}

RCC_EXTERN void *rcc_grow(rcc_task *task, rcc_index buffer, rcc_type type, rcc_index length,
                          rcc_index old_length) {
  rcc_buffer *target = &task->buffers[buffer];
  if (!target->data || rcc_bytes_for(type, length) > target->bytes) {
    const size_t bytes = rcc_bytes_for(type, length + length / 2 + 8);
    void *larger = realloc(target->vector ? NULL : target->data, bytes);
    if (!larger)
      return NULL;
    if (target->vector)
      memcpy(larger, target->data, rcc_bytes_for(type, old_length));
    *target = (rcc_buffer){larger, bytes, NULL};
  }
  for (rcc_index i = old_length; i < length && type == RCC_DOUBLE; i++)
    ((double *)target->data)[i] = RCC_NA_REAL;
  for (rcc_index i = old_length; i < length && type < RCC_DOUBLE; i++)
    ((int *)target->data)[i] = RCC_NA_INT;
  return target->data;
}

/// No exit shows R the memory that has been outgrown.
RCC_EXTERN void *rcc_grow_aside(rcc_task *task, rcc_index buffer, rcc_type type, rcc_index length,
                                rcc_index old_length) {
  return rcc_grow(task, buffer, type, length, old_length);
}
