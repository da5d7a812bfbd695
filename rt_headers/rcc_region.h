// rcc_region.h: what the fast version of a region sees of the runtime.
//
// A fast version is `int region(const rcc_slot *in, rcc_slot *out)`. It never raises an R
// condition. It fills `out` and returns the number of the guard or return through which it left.
#pragma once

#include "rcc_slot.h"

/// A reference travels in a slot's `values` bit for bit.
RCC_INLINE double rcc_bits_of(rcc_reference object) { return __builtin_bit_cast(double, object); }

enum { RCC_UNDO_INT, RCC_UNDO_DOUBLE, RCC_UNDO_BYTE, RCC_UNDO_REFERENCE };

/// An overwritten element, kept until the next checkpoint.
typedef struct rcc_undo {
  void *address;
  union {
    int integer;
    double real;
    unsigned char byte;
    rcc_reference reference;
  } old;
  unsigned char kind;
} rcc_undo;

enum { RCC_DRAW_JOURNAL_LENGTH = 1024 };

/// The part of a thread's state that compiled code touches directly.
struct rcc_task {
  const char *stack_limit;
  rcc_undo *undo_begin, *undo_next, *undo_end;
  rcc_index draws, committed_draws; // Since the generator's state was last saved.
  unsigned char *reached;           // Flags for each loop that jit_explain() reports.
  unsigned char launch_flags;       // What the latest launch adds to them.
  rcc_index iterations;             // Of the loop that the region starts in, if it counts them.
  volatile unsigned long long *tag; // Where the profiler looks.
  unsigned long long first_tag;
};

RCC_EXTERN rcc_task *rcc_current_task(void) RCC_CONST;

enum { RCC_REACHED = 1, RCC_THREADED = 2 };

RCC_INLINE void rcc_note_loop(rcc_task *task, rcc_index site) {
  task->reached[site] |= RCC_REACHED | task->launch_flags;
  task->launch_flags = 0;
}

RCC_INLINE void rcc_count_iterations(rcc_task *task, rcc_index n) { task->iterations += n; }

RCC_INLINE void rcc_tag(rcc_task *task, rcc_index number) { *task->tag = task->first_tag + number; }

/// RCC_GUARD() inside a kernel, where a failure abandons the launch.
#define RCC_ABANDON_UNLESS(condition)                                                              \
  do {                                                                                             \
    if (RCC_UNLIKELY(!(condition))) {                                                              \
      rcc_require(context, 0);                                                                     \
      return;                                                                                      \
    }                                                                                              \
  } while (0)

/// Recursion that never ends must run out of stack, as it does in R, and not become a loop.
#define RCC_RECURSIVE __attribute__((disable_tail_calls))

// ---- Interrupts and the stack

/// Set every few hundredths of a second, to ask for a call of rcc_poll(). Several threads use it,
/// and it guards no other data, so every access is atomic and relaxed.
#ifdef __cplusplus
struct rcc_flag {
  explicit operator bool() const { return __atomic_load_n(&value, __ATOMIC_RELAXED) != 0; }
  void operator=(int given) { __atomic_store_n(&value, given, __ATOMIC_RELAXED); }
  int value;
};
RCC_EXTERN rcc_flag rcc_attention;
#else
RCC_EXTERN volatile int rcc_attention; // So that no loop reads it only once.
#endif

/// False if the user interrupted, a time limit passed, or the launch was cancelled.
RCC_EXTERN rcc_bool rcc_poll(void) __attribute__((cold));

#ifndef __cplusplus
RCC_INLINE rcc_bool rcc_may_continue(void) {
  return !RCC_UNLIKELY(__atomic_load_n(&rcc_attention, __ATOMIC_RELAXED)) || rcc_poll();
}
#endif

/// Marks the start and the end of work that R may never have reached. Polls fail once that has
/// taken far longer than all that came since the first such work.
RCC_EXTERN void rcc_speculate(rcc_task *task, rcc_bool begins);

/// For SIMD lanes that keep an earlier one waiting. Takes 0 or its last result; yields -1 once they
/// have done so for too long.
RCC_EXTERN rcc_index rcc_keep_waiting(rcc_index since) __attribute__((cold));

RCC_INLINE rcc_bool rcc_has_stack(const rcc_task *task) {
  return (const char *)__builtin_frame_address(0) > task->stack_limit;
}

// ---- Undoing effects back to the last checkpoint

RCC_EXTERN rcc_bool rcc_extend_undo(rcc_task *task) __attribute__((cold));
RCC_EXTERN void rcc_save_generator(rcc_task *task) __attribute__((cold));

/// False if the journal is at its limit. Otherwise there is room for two entries.
RCC_INLINE rcc_bool rcc_can_remember(rcc_task *task) {
  return !RCC_UNLIKELY(task->undo_next >= task->undo_end) || rcc_extend_undo(task);
}

/// Notes `x[i]`, which is about to become `value`. The note is kept only if that changes it.
RCC_INLINE void rcc_remember_int(rcc_task *task, int *x, rcc_index i, int value) {
  rcc_undo *entry = task->undo_next;
  int old = x[i];
  entry->address = x + i;
  entry->old.integer = old;
  entry->kind = RCC_UNDO_INT;
  task->undo_next = entry + (old != value);
}

RCC_INLINE void rcc_remember_double(rcc_task *task, double *x, rcc_index i, double value) {
  rcc_undo *entry = task->undo_next;
  double old = x[i];
  entry->address = x + i;
  entry->old.real = old;
  entry->kind = RCC_UNDO_DOUBLE;
  task->undo_next = entry + (old != value || old == 0); // Zeros may differ in sign.
}

RCC_INLINE void rcc_remember_complex(rcc_task *task, rcc_complex *x, rcc_index i,
                                     rcc_complex value) {
  rcc_remember_double(task, &x[i].re, 0, value.re);
  rcc_remember_double(task, &x[i].im, 0, value.im);
}

RCC_INLINE void rcc_remember_byte(rcc_task *task, unsigned char *x, rcc_index i, int value) {
  rcc_undo *entry = task->undo_next;
  entry->address = x + i;
  entry->old.byte = x[i];
  entry->kind = RCC_UNDO_BYTE;
  task->undo_next = entry + (x[i] != value);
}

RCC_INLINE void rcc_remember_reference(rcc_task *task, rcc_reference *x, rcc_index i,
                                       rcc_reference value) {
  rcc_undo *entry = task->undo_next;
  entry->address = x + i;
  entry->old.reference = x[i];
  entry->kind = RCC_UNDO_REFERENCE;
  task->undo_next = entry + (x[i] != value);
}

/// At a checkpoint: the stores so far will stand.
RCC_INLINE void rcc_commit_stores(rcc_task *task) { task->undo_next = task->undo_begin; }

/// At a checkpoint: the draws so far will stand.
RCC_INLINE void rcc_commit_draws(rcc_task *task) {
  task->committed_draws = task->draws;
  if (RCC_UNLIKELY(task->draws > RCC_DRAW_JOURNAL_LENGTH))
    rcc_save_generator(task);
}
