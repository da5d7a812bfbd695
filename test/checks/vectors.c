// RUN: not %rcc --emit=none %s 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
#pragma rcc version(1)

static void swizzle(rcc_float2 two, rcc_float4 four) {
  four.xy = two.yx;
  four = two.xxyy + four.wzyx;
  // CHECK: :[[@LINE+1]]:15: error: vector component access exceeds type 'rcc_float2'
  four.x = two.z;
  // CHECK: :[[@LINE+1]]:16: error: illegal vector component name 'q'
  four.x = two.q;
  // CHECK: :[[@LINE+1]]:11: error: vector is not assignable (contains duplicate components)
  four.xx = two;
}

static void mismatch(rcc_float2 two, rcc_float4 four, rcc_int4 whole, rcc_float3x3 m) {
  // CHECK: :[[@LINE+1]]:10: error: invalid conversion between ext-vector type 'rcc_float4'
  four = (rcc_float4)two;
  // CHECK: :[[@LINE+1]]:8: error: assigning to 'rcc_float4' (vector of 4 'float' values) from incompatible type 'rcc_int4'
  four = whole;
  four.xyz = rcc_transform(m, four.xyz);
  // CHECK: :[[@LINE+1]]:9: error: invalid operands to binary expression ('rcc_float3x3'
  two = rcc_transform(m, two);
}

static void cast(rcc_float4 real, rcc_int4 whole, rcc_uint4 natural, rcc_long2 wide) {
  real = (rcc_float4)1 + rcc_convert(whole, rcc_float4) + __builtin_bit_cast(rcc_float4, whole);
  natural = (rcc_uint4)whole;
  // CHECK: :[[@LINE+1]]:10: warning: casting 'rcc_int4' (vector of 4 'int' values) to 'rcc_float4' (vector of 4 'float' values) keeps the bits, not the values; use rcc_convert, or __builtin_bit_cast if that is meant [-Wrcc-vector-cast]
  real = (rcc_float4)whole;
  // CHECK: :[[@LINE+1]]:10: warning: casting 'rcc_int4' (vector of 4 'int' values) to 'rcc_long2'
  wide = (rcc_long2)whole;
}
