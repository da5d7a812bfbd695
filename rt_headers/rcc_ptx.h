// rcc_ptx.h: the OpenCL types and functions that generated programs use, in terms of NVPTX and
// libdevice. This is OpenCL C, and is included only to make PTX.
#pragma once
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define RCC_BUILTIN static inline __attribute__((overloadable, always_inline))

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long ulong;

// ---- Work-items

#define RCC_REGISTER(name, axis)                                                                   \
  ((axis) == 0   ? __nvvm_read_ptx_sreg_##name##_x()                                               \
   : (axis) == 1 ? __nvvm_read_ptx_sreg_##name##_y()                                               \
                 : __nvvm_read_ptx_sreg_##name##_z())
#define get_local_id(axis) ((long)RCC_REGISTER(tid, axis))
#define get_local_size(axis) ((long)RCC_REGISTER(ntid, axis))
#define get_group_id(axis) ((long)RCC_REGISTER(ctaid, axis))
#define get_global_id(axis) (get_group_id(axis) * get_local_size(axis) + get_local_id(axis))
#define barrier(fences) __syncthreads()

#define atomic_add(pointer, term) __atomic_fetch_add(pointer, term, __ATOMIC_RELAXED)
#define atom_add atomic_add
#define atomic_cmpxchg __sync_val_compare_and_swap
#define atom_cmpxchg __sync_val_compare_and_swap

// ---- Vectors and conversions

#define RCC_EACH_WIDTH(X, ...) X(2, __VA_ARGS__) X(3, __VA_ARGS__) X(4, __VA_ARGS__)
// clang-format off
#define RCC_EACH_NUMBER(X, ...)                                                                    \
  X(char, __VA_ARGS__) X(uchar, __VA_ARGS__) X(short, __VA_ARGS__) X(ushort, __VA_ARGS__)          \
  X(int, __VA_ARGS__) X(uint, __VA_ARGS__) X(long, __VA_ARGS__) X(ulong, __VA_ARGS__)              \
  X(half, __VA_ARGS__) X(float, __VA_ARGS__) X(double, __VA_ARGS__)
// clang-format on

#define RCC_VECTOR(lane, width) typedef lane lane##width __attribute__((ext_vector_type(width)));
#define RCC_VECTORS(width, ...) RCC_EACH_NUMBER(RCC_VECTOR, width)
RCC_EACH_WIDTH(RCC_VECTORS, )

// A program converts through these two macros, which it defines unless they are defined already.
#define RCC_AS(type, x) __builtin_astype(x, type)
#define RCC_CONVERT(type, x) __builtin_convertvector(x, type)

// ---- Maths

#define isnan __builtin_isnan
#define isinf __builtin_isinf
#define isfinite __builtin_isfinite
#define isunordered __builtin_isunordered
#define signbit __builtin_signbit
#define abs __builtin_elementwise_abs

// These need no library.
#define sqrt __builtin_elementwise_sqrt
#define fabs __builtin_elementwise_abs
#define floor __builtin_elementwise_floor
#define ceil __builtin_elementwise_ceil
#define trunc __builtin_elementwise_trunc
#define round __builtin_elementwise_round
#define rint __builtin_elementwise_rint
#define fmin __builtin_elementwise_minnum
#define fmax __builtin_elementwise_maxnum
#define copysign __builtin_elementwise_copysign
#define fma __builtin_elementwise_fma

#define RCC_PARAMETERS_1(type) type x
#define RCC_PARAMETERS_2(type) type x, type y
#define RCC_ARGUMENTS_1(lane) x lane
#define RCC_ARGUMENTS_2(lane) x lane, y lane

#define RCC_LANEWISE(width, type, name, arity)                                                     \
  RCC_BUILTIN type##width name(RCC_PARAMETERS_##arity(type##width)) {                              \
    for (int lane = 0; lane < width; lane++)                                                       \
      x[lane] = name(RCC_ARGUMENTS_##arity([lane]));                                               \
    return x;                                                                                      \
  }

#define RCC_OVERLOAD(type, name, symbol, arity)                                                    \
  type symbol(RCC_PARAMETERS_##arity(type));                                                       \
  RCC_BUILTIN type name(RCC_PARAMETERS_##arity(type)) { return symbol(RCC_ARGUMENTS_##arity()); }  \
  RCC_EACH_WIDTH(RCC_LANEWISE, type, name, arity)

#define RCC_LIBDEVICE(name, arity)                                                                 \
  RCC_OVERLOAD(double, name, __nv_##name, arity) RCC_OVERLOAD(float, name, __nv_##name##f, arity)

double __nv_ldexp(double x, int exponent);
float __nv_ldexpf(float x, int exponent);
RCC_BUILTIN double ldexp(double x, int exponent) { return __nv_ldexp(x, exponent); }
RCC_BUILTIN float ldexp(float x, int exponent) { return __nv_ldexpf(x, exponent); }

// clang-format off
RCC_LIBDEVICE(exp, 1) RCC_LIBDEVICE(exp2, 1) RCC_LIBDEVICE(exp10, 1) RCC_LIBDEVICE(expm1, 1)
RCC_LIBDEVICE(log, 1) RCC_LIBDEVICE(log2, 1) RCC_LIBDEVICE(log10, 1) RCC_LIBDEVICE(log1p, 1)
RCC_LIBDEVICE(sin, 1) RCC_LIBDEVICE(cos, 1) RCC_LIBDEVICE(tan, 1)
RCC_LIBDEVICE(asin, 1) RCC_LIBDEVICE(acos, 1) RCC_LIBDEVICE(atan, 1)
RCC_LIBDEVICE(sinh, 1) RCC_LIBDEVICE(cosh, 1) RCC_LIBDEVICE(tanh, 1)
RCC_LIBDEVICE(asinh, 1) RCC_LIBDEVICE(acosh, 1) RCC_LIBDEVICE(atanh, 1)
RCC_LIBDEVICE(erf, 1) RCC_LIBDEVICE(erfc, 1) RCC_LIBDEVICE(tgamma, 1) RCC_LIBDEVICE(lgamma, 1)
RCC_LIBDEVICE(cbrt, 1) RCC_LIBDEVICE(pow, 2) RCC_LIBDEVICE(atan2, 2) RCC_LIBDEVICE(hypot, 2)
RCC_LIBDEVICE(fmod, 2) RCC_LIBDEVICE(fdim, 2) RCC_LIBDEVICE(remainder, 2)
    // clang-format on
