// rcc_call_r.h: calls from hand-written C into R. Not for kernels. Valid as C and as C++.
//
//   double p = rcc_call_r(double, "pnorm(mean(x), sd = s)", rcc_values("x", x, n), rcc_value("s",
//   2));
#pragma once

#include "rcc_handle.h"

typedef enum rcc_c_type {
  RCC_C_BOOL,
  RCC_C_INT,
  RCC_C_INDEX,
  RCC_C_FLOAT,
  RCC_C_DOUBLE,
  RCC_C_STRING,
} rcc_c_type;

typedef struct rcc_r_variable {
  const char *name; // Null after the last one.
  rcc_c_type type;
  rcc_index length;
  const void *data;
} rcc_r_variable;

/// Evaluates the R expression in the string literal `code`, and yields its value as `type`: one of
/// void, rcc_bool, int, double, rcc_doubles and rcc_integers. The other arguments are the variables
/// that the expression sees. An R error passes through the caller.
#define rcc_call_r(type, code, ...)                                                                \
  rcc_r_as_##type("" code, (const rcc_r_variable[]){__VA_ARGS__ __VA_OPT__(, ){0}})

/// A variable with one number or string; or with `count` of them, which are copied.
#define rcc_value(name, value) rcc_values(name, (__typeof__((void)0, (value))[]){(value)}, 1)
#define rcc_values(name, data, count)                                                              \
  ((rcc_r_variable){(name),                                                                        \
                    _Generic(*(data),                                                              \
                        rcc_bool: RCC_C_BOOL,                                                      \
                        int: RCC_C_INT,                                                            \
                        rcc_index: RCC_C_INDEX,                                                    \
                        float: RCC_C_FLOAT,                                                        \
                        double: RCC_C_DOUBLE,                                                      \
                        char *: RCC_C_STRING,                                                      \
                        const char *: RCC_C_STRING),                                               \
                    (count), (data)})

RCC_EXTERN void rcc_r_as_void(const char *code, const rcc_r_variable *variables);
RCC_EXTERN rcc_bool rcc_r_as_rcc_bool(const char *code, const rcc_r_variable *variables);
RCC_EXTERN int rcc_r_as_int(const char *code, const rcc_r_variable *variables);
RCC_EXTERN double rcc_r_as_double(const char *code, const rcc_r_variable *variables);
RCC_EXTERN rcc_doubles rcc_r_as_rcc_doubles(const char *code, const rcc_r_variable *variables);
RCC_EXTERN rcc_integers rcc_r_as_rcc_integers(const char *code, const rcc_r_variable *variables);
