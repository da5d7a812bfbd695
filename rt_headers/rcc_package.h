// rcc_package.h: all that the C of a package needs besides R. It is C99, for GCC and Clang.
//
// Copyright the rcc authors, under the MIT licence. A package may carry it under any licence.
#pragma once

// R rounds every operation. And recursion that never ends must not become a loop.
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#define RCC_RECURSIVE __attribute__((disable_tail_calls))
#else
#pragma GCC optimize("fp-contract=off", "no-optimize-sibling-calls")
#pragma GCC optimize("tree-vectorize", "vect-cost-model=dynamic", "unswitch-loops")
#pragma GCC optimize("no-math-errno", "no-trapping-math")
#define RCC_RECURSIVE
#endif

#define R_NO_REMAP
#define STRICT_R_HEADERS

#include <R.h>
#include <R_ext/Rdynload.h>
#include <R_ext/Visibility.h>
#include <Rinternals.h>
#include <Rmath.h>
#include <Rversion.h>
#include <float.h>
#include <limits.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>
#include <time.h>
#include <unistd.h>
#ifdef _OPENMP
#include <omp.h>
#endif

#define RCC_UNUSED __attribute__((unused))
#define RCC_EXTERN static RCC_UNUSED

#include "rcc_package_entry.h"
#include "rcc_package_loops.h"
#include "rcc_package_routines.h"
#include "rcc_package_values.h"
