// rcc_types.h: what every other header needs. Valid as C and as C++.
#pragma once

/// Lengths, coordinates and subscripts.
typedef __INT64_TYPE__ rcc_index;

#ifdef __cplusplus
typedef bool rcc_bool;
#define RCC_EXTERN extern "C"
#else
typedef _Bool rcc_bool;
#ifndef RCC_EXTERN // A package carries its routines with it.
#define RCC_EXTERN extern
#endif
#endif

#define RCC_INLINE static inline __attribute__((always_inline, unused))

/// The result depends on the arguments alone, so a call may be hoisted, shared or dropped.
#define RCC_CONST __attribute__((const))

#define RCC_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define RCC_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
/// Unlikely, but sure to happen in a long loop.
#define RCC_SELDOM(condition) __builtin_expect_with_probability(!!(condition), 0, 0.995)

/// R's missing logical and integer.
#define RCC_NA_INT (-__INT_MAX__ - 1)

/// R's missing double: a NaN whose low word is 1954.
#define RCC_NA_REAL __builtin_nan("1954")
#define RCC_NAN __builtin_nan("")
#define RCC_INF __builtin_inf()
