// rcc_package_loops.h: interrupts, and loops whose iterations are independent.
//
// Such a loop runs in batches that grow to a few hundredths of a second, and R looks for an
// interrupt between them. With OpenMP, a batch that is long enough is shared among threads.
#pragma once

#include "rcc_package_task.h"

typedef enum rcc_outcome { RCC_FINISHED, RCC_FAILED, RCC_TOOK_LONG } rcc_outcome;

RCC_INLINE double rcc_seconds(void) {
#ifdef _OPENMP
  return omp_get_wtime();
#else
  return (double)clock() / CLOCKS_PER_SEC;
#endif
}

/// A worker cannot be interrupted, so it gives up on a batch that goes on for long.
RCC_EXTERN __attribute__((cold, noinline)) rcc_bool rcc_poll(const rcc_task *task) {
  if (rcc_is_worker(task))
    return __atomic_load_n(task->outcome, __ATOMIC_RELAXED) == RCC_FINISHED &&
           rcc_seconds() < task->deadline;
  R_CheckUserInterrupt();
  return 1;
}

/// What an iteration counts for, and how much may pass between polls.
enum { RCC_QUICK = 1, RCC_SLOW = 256, RCC_TICKS = 8192 };

RCC_INLINE rcc_bool rcc_may_continue(const rcc_task *task, unsigned *ticks, unsigned cost) {
  if (RCC_LIKELY((*ticks += cost) < RCC_TICKS))
    return 1;
  *ticks = 0;
  return rcc_poll(task);
}

#define RCC_ABANDON_UNLESS(condition)                                                              \
  do {                                                                                             \
    if (RCC_UNLIKELY(!(condition)))                                                                \
      return RCC_FAILED;                                                                           \
  } while (0)

/// Runs the iterations from `begin` up to `end`. A reduction adds them to `state`.
typedef int rcc_range(rcc_task *task, const void *arguments, rcc_index begin, rcc_index end,
                      void *state);

typedef struct rcc_loop {
  size_t state_size; // The next two are only for a reduction.
  void (*start)(void *state);
  void (*merge)(void *state, const void *other);
  /// So many iterations were found to be quick, during the call with this number.
  rcc_index few;
  unsigned long call;
} rcc_loop;

#ifdef _OPENMP

static pid_t rcc_first_process;

__attribute__((constructor)) static void rcc_note_process(void) { rcc_first_process = getpid(); }

/// OpenMP hangs in a fork, such as a worker of mclapply(). CRAN allows two cores.
RCC_EXTERN int rcc_count_threads(void) {
  const int most = getpid() != rcc_first_process || omp_in_parallel() ? 1 : omp_get_max_threads();
  return most > 2 && getenv("_R_CHECK_LIMIT_CORES_") ? 2 : most;
}

RCC_EXTERN int rcc_run_on_threads(const rcc_task *task, const rcc_loop *loop, rcc_range *range,
                                  const void *arguments, rcc_index begin, rcc_index end,
                                  void *state, int threads) {
  const rcc_index count = end - begin, parts = rcc_index_min(count, 8 * (rcc_index)threads);
  const double deadline = rcc_seconds() + 1;
  char *states = malloc((size_t)parts * loop->state_size + 1);
  int outcome = states ? RCC_FINISHED : RCC_FAILED;
#pragma omp parallel num_threads(threads)
  {
    rcc_task own = {.stack_limit = rcc_stack_limit(), .outcome = &outcome, .deadline = deadline};
    const rcc_bool has_memory = rcc_number_buffers(&own, task->buffer_count);
#pragma omp for schedule(dynamic) nowait
    for (rcc_index part = 0; part < parts; part++) {
      if (__atomic_load_n(&outcome, __ATOMIC_RELAXED) != RCC_FINISHED)
        continue;
      void *share = states + (size_t)part * loop->state_size;
      if (loop->start)
        loop->start(share);
      if (!has_memory || range(&own, arguments, begin + count * part / parts,
                               begin + count * (part + 1) / parts, share))
        __atomic_store_n(&outcome, rcc_seconds() < deadline ? RCC_FAILED : RCC_TOOK_LONG,
                         __ATOMIC_RELAXED);
    }
    rcc_release_all(&own);
  }
  for (rcc_index part = 0; loop->merge && outcome == RCC_FINISHED && part < parts; part++)
    loop->merge(state, states + (size_t)part * loop->state_size);
  free(states);
  return outcome;
}

#else

#define rcc_count_threads() 1
#define rcc_run_on_threads(...) RCC_FAILED

#endif

/// A batch that threads have given up is run again. Only a loop that polls can be given up, and
/// such a loop never updates an element from its own old value.
RCC_EXTERN __attribute__((noinline)) int rcc_run_batches(rcc_task *task, rcc_loop *loop,
                                                         rcc_range *range, const void *arguments,
                                                         rcc_index count, void *state) {
  const double worth_threads = 40e-6, between_polls = 0.03;
  const rcc_bool is_known = loop->call == task->number;
  double each = is_known ? worth_threads / (double)(loop->few + 1) : 0;
  int most = rcc_count_threads();
  for (rcc_index done = 0; done < count;) {
    const double wanted = done == 0 && !is_known ? 1 : 1 + between_polls * most / (each + 1e-10);
    const double allowed = is_known ? wanted : (double)(64 * done + 1); // Until it is better known.
    const rcc_index size =
        (rcc_index)__builtin_fmin((double)(count - done), __builtin_fmin(wanted, allowed));
    const int threads = each * (double)size > worth_threads && size > 1 ? most : 1;
    const double began = rcc_seconds();
    const int outcome = threads > 1 ? rcc_run_on_threads(task, loop, range, arguments, done,
                                                         done + size, state, threads)
                                    : range(task, arguments, done, done + size, state);
    if (outcome == RCC_FAILED)
      return RCC_FAILED;
    const double taken = rcc_seconds() - began;
    each = taken * threads / (double)size;
    most = outcome == RCC_TOOK_LONG ? 1 : most;
    done += outcome == RCC_TOOK_LONG ? 0 : size;
    if (taken > 1e-3)
      rcc_poll(task);
  }
  loop->few = (rcc_index)(worth_threads / (each + 1e-10));
  loop->call = task->number;
  return RCC_FINISHED;
}

RCC_INLINE int rcc_run_loop(rcc_task *task, rcc_loop *loop, rcc_range *range, const void *arguments,
                            rcc_index count, void *state) {
  if (loop->start)
    loop->start(state);
  return rcc_is_worker(task) || count <= 1 || (loop->call == task->number && count <= loop->few)
             ? range(task, arguments, 0, count, state)
             : rcc_run_batches(task, loop, range, arguments, count, state);
}
