// rcc_kernel.h: how kernels are marked and launched.
#pragma once

#include "rcc_grid.h"

/// Marks a foreach kernel: a function that is called once for each element.
#define RCC_KERNEL __attribute__((annotate("rcc.kernel")))

/// Marks a kernel parameter whose value is the same for all elements.
#define RCC_UNIFORM __attribute__((annotate("rcc.uniform")))

/// Marks a kernel, or a function that kernels call, as safe to run for several elements at once,
/// although it writes to a variable with static storage or calls what rcc cannot see into.
#define RCC_UNCHECKED __attribute__((annotate("rcc.unchecked")))

/// A kernel that takes an `rcc_context` can abandon its launch, and ask for its dimensions.
typedef struct rcc_launch_state {
  int abandoned;
  rcc_index size[3]; // Filled in only if the file reads it.
} *rcc_context;

/// The size of the whole grid, whatever part of it is run.
#define rcc_dim_x(context) (+(context)->size[0])
#define rcc_dim_y(context) (+(context)->size[1])
#define rcc_dim_z(context) (+(context)->size[2])

/// Abandons the launch unless `condition` holds. The kernel itself carries on, so this does not
/// stop it from running in SIMD lanes. Which other elements have run is unspecified.
RCC_INLINE void rcc_require(rcc_context context, rcc_bool condition) {
  context->abandoned |= !condition;
}

/// Stands first in a loop that counts `counter` up by one. If `holds`, which must not change, no
/// iteration writes what another reads or writes, and none has to finish once another has left the
/// loop. The loader removes the call, and may run the loop in SIMD lanes.
RCC_EXTERN void rcc_independent(rcc_index counter, rcc_bool holds);

/// rcc_foreach(kernel, extent, [output,] arguments...) runs `kernel` on each element of `extent`,
/// a count or an rcc_grid. `output` is given when the kernel returns a value. Each input takes a
/// pointer to its elements, and each uniform a value. Yields 0, or 1 if abandoned or interrupted.
#define rcc_foreach(kernel, ...) RCC_LAUNCH(foreach, (void (*)(void))(kernel), __VA_ARGS__)

/// rcc_reduce(name, extent, result, arguments...) does the same for a `#pragma rcc reduce(name)`.
#define rcc_reduce(name, ...) RCC_LAUNCH(reduce, #name, __VA_ARGS__)

// Clang refuses a matrix among variable arguments, but these never travel as such.
// clang-format off
#define RCC_LAUNCH(kind, ...)                                                                      \
  _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wnon-pod-varargs\"")       \
  rcc_launch_##kind(__VA_ARGS__) _Pragma("clang diagnostic pop")
// clang-format on

// The backend checks and replaces every call of these two.
RCC_EXTERN int rcc_launch_foreach(void (*kernel)(void), ...);
RCC_EXTERN int rcc_launch_reduce(const char *name, ...);
