// rcc_launch.h: the contract between lowered launches and the runtime. Dialect code never
// needs it: the backend generates these calls.
#pragma once

#include "rcc_grid.h"

/// One argument of a launch, stored at the start of the cell.
typedef union rcc_cell {
  rcc_index integer;
  double real;
  void *pointer;
} rcc_cell;

/// Runs elements [begin, end) of a kernel. Nonzero if the kernel abandoned the launch.
typedef int rcc_expanded(const rcc_cell *arguments, rcc_index begin, rcc_index end,
                         void *accumulator);

typedef struct rcc_reducer {
  rcc_index accumulator_size;
  void (*initialize)(void *accumulator);
  rcc_expanded *accumulate;
  void (*combine)(void *accumulator, const void *other);
  rcc_bool (*halt)(const void *accumulator); // May be null.
} rcc_reducer;

/// A reduction over at most this many elements uses one accumulator, and needs no runtime.
enum { RCC_REDUCE_GRAIN = 64 };

/// An accumulator of more bytes than this is never put on the stack, and its groups are longer.
enum { RCC_SMALL_ACCUMULATOR = 512 };

/// Sets `*serial_limit` to a count of elements below which threads would not pay, so that a
/// launch inside a loop can bypass the runtime next time.
RCC_EXTERN int rcc_run_foreach(rcc_expanded *kernel, const rcc_cell *arguments, rcc_index n,
                               rcc_index *serial_limit);

/// Folds all elements into `accumulator`, which the caller has initialised.
RCC_EXTERN int rcc_run_reduce(const rcc_reducer *reducer, const rcc_cell *arguments, rcc_index n,
                              void *accumulator);

// ---- Grids. `arguments[0]` points to the grid, and a kernel's `begin` and `end` count the
// elements of the grid's range in the order of the visit.

RCC_EXTERN int rcc_run_foreach_grid(rcc_expanded *kernel, const rcc_cell *arguments,
                                    const rcc_grid *grid);

RCC_EXTERN int rcc_run_reduce_grid(const rcc_reducer *reducer, const rcc_cell *arguments,
                                   const rcc_grid *grid, void *accumulator);

/// A whole reduction, with an accumulator on the heap. `convert` is null if that is the result.
RCC_EXTERN int rcc_run_large_reduce(const rcc_reducer *reducer, const rcc_cell *arguments,
                                    const rcc_grid *grid, void *result,
                                    void (*convert)(void *result, const void *accumulator));

/// A box of elements, never empty.
typedef struct rcc_block {
  rcc_index begin[3], end[3];
} rcc_block;

/// Finds the largest block that starts at element `at` and ends by `end`, given at < end.
/// Returns the element after it.
RCC_EXTERN rcc_index rcc_next_block(const rcc_grid *grid, int may_tile, rcc_index at, rcc_index end,
                                    rcc_block *block);
