// rcc_vector.h: short vectors and small matrices, and operations that take any of their types.
//
//   rcc_float3 normal = rcc_normalize(rcc_cross(b - a, c - a));
//
// The operations are macros, so a file pays only for those that it uses. Each evaluates its
// arguments once, and adds lanes in index order.
#pragma once
#pragma clang system_header // Nested macros shadow their locals, which is no concern of a user.

#include "rcc_types.h"

// A module is compiled for one CPU as a whole, so its calls agree on how wide vectors are passed.
#pragma clang diagnostic ignored "-Wpsabi"

typedef _Float16 rcc_half;

#define RCC_VECTORS(name, element)                                                                 \
  typedef element rcc_##name##2 __attribute__((ext_vector_type(2))),                               \
      rcc_##name##3 __attribute__((ext_vector_type(3))),                                           \
      rcc_##name##4 __attribute__((ext_vector_type(4)))

RCC_VECTORS(char, signed char);
RCC_VECTORS(uchar, unsigned char);
RCC_VECTORS(short, short);
RCC_VECTORS(ushort, unsigned short);
RCC_VECTORS(int, int);
RCC_VECTORS(uint, unsigned);
RCC_VECTORS(long, __INT64_TYPE__);
RCC_VECTORS(ulong, __UINT64_TYPE__);
RCC_VECTORS(half, rcc_half);
RCC_VECTORS(float, float);
RCC_VECTORS(double, double);

#undef RCC_VECTORS

typedef float rcc_float2x2 __attribute__((matrix_type(2, 2)));
typedef float rcc_float3x3 __attribute__((matrix_type(3, 3)));
typedef float rcc_float4x4 __attribute__((matrix_type(4, 4)));
typedef double rcc_double2x2 __attribute__((matrix_type(2, 2)));
typedef double rcc_double3x3 __attribute__((matrix_type(3, 3)));
typedef double rcc_double4x4 __attribute__((matrix_type(4, 4)));

// ---- Numbers and vectors alike

/// Converts each lane, as a cast converts a number.
#define rcc_convert(vector, type) __builtin_convertvector(vector, type)

/// rcc_lanewise(sqrt, v), rcc_lanewise(pow, v, w): a function of Clang's __builtin_elementwise_.
#define rcc_lanewise(function, ...) __builtin_elementwise_##function(__VA_ARGS__)

#define RCC_PICK(a, b, is_better)                                                                  \
  __extension__({                                                                                  \
    __auto_type rcc_a = (a);                                                                       \
    __auto_type rcc_b = (b);                                                                       \
    __typeof__(rcc_a + rcc_b) rcc_kept = rcc_a, rcc_other = rcc_b;                                 \
    ((rcc_other is_better rcc_kept) | (rcc_other != rcc_other)) ? rcc_other : rcc_kept;            \
  })

/// In the type of `a + b`. As in R's pmin() and pmax(), a NaN in either comes through.
#define rcc_minimum(a, b) RCC_PICK(a, b, <)
#define rcc_maximum(a, b) RCC_PICK(a, b, >)
#define rcc_clamp(value, lowest, highest) rcc_minimum(rcc_maximum(value, lowest), highest)

// ---- Geometry

#define rcc_dot(a, b)                                                                              \
  __extension__({                                                                                  \
    __auto_type rcc_terms = (a) * (b);                                                             \
    enum { rcc_lanes = __builtin_vectorelements(rcc_terms) };                                      \
    _Static_assert(rcc_lanes >= 2 && rcc_lanes <= 4, "rcc_dot takes vectors of 2 to 4 lanes");     \
    __auto_type rcc_total = rcc_terms[0] + rcc_terms[1];                                           \
    rcc_total = rcc_lanes > 2 ? rcc_total + rcc_terms[2 % rcc_lanes] : rcc_total;                  \
    rcc_lanes > 3 ? rcc_total + rcc_terms[3 % rcc_lanes] : rcc_total;                              \
  })

/// Of the first three lanes.
#define rcc_cross(a, b)                                                                            \
  __extension__({                                                                                  \
    __auto_type rcc_a = (a);                                                                       \
    __auto_type rcc_b = (b);                                                                       \
    (rcc_a.yzx * rcc_b.zxy) - (rcc_a.zxy * rcc_b.yzx);                                             \
  })

/// The Euclidean length of a vector of floating-point numbers.
#define rcc_norm(vector)                                                                           \
  __extension__({                                                                                  \
    __auto_type rcc_measured = (vector);                                                           \
    __builtin_elementwise_sqrt(rcc_dot(rcc_measured, rcc_measured));                               \
  })

#define rcc_normalize(vector)                                                                      \
  __extension__({                                                                                  \
    __auto_type rcc_scaled = (vector);                                                             \
    rcc_scaled / rcc_norm(rcc_scaled);                                                             \
  })

// ---- Matrices, which are stored by column. `m[row][column]`, `+`, `-` and `*` are built in.

/// The `order` x `order` matrix whose elements start at `pointer`.
#define rcc_load_matrix(pointer, order)                                                            \
  __builtin_matrix_column_major_load(pointer, order, order, order)

#define rcc_transpose(matrix) __builtin_matrix_transpose(matrix)

/// The product of a square matrix and a column vector.
#define rcc_transform(matrix, vector)                                                              \
  __extension__({                                                                                  \
    __auto_type rcc_a = (matrix);                                                                  \
    __auto_type rcc_b = (vector);                                                                  \
    typedef __typeof__(rcc_b[0]) rcc_lane;                                                         \
    enum { rcc_lanes = __builtin_vectorelements(rcc_b) };                                          \
    __auto_type rcc_column =                                                                       \
        __builtin_matrix_column_major_load((rcc_lane *)&rcc_b, rcc_lanes, 1, rcc_lanes);           \
    rcc_column = rcc_a * rcc_column;                                                               \
    __builtin_matrix_column_major_store(rcc_column, (rcc_lane *)&rcc_b, rcc_lanes);                \
    rcc_b;                                                                                         \
  })
