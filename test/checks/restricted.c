// RUN: %refuse
// RUN: %rcc --emit=none -DUNRESTRICTED %s
#pragma rcc version(1)
#ifndef UNRESTRICTED
#pragma rcc profile(restricted)
#endif
#include <math.h>

static float table[4];
float RCC_KERNEL accepted(rcc_float2 in, RCC_UNIFORM rcc_float2x2 m, rcc_context context,
                          rcc_index x, rcc_index y) {
  rcc_require(context, rcc_dim_x(context) > 1);
  int column = rcc_minimum(x + y, 3);
  return sqrtf(rcc_norm(rcc_transform(m, in))) * table[column] * 0.5f;
}
static float RCC_KERNEL halve(float in) { return in / 2; }
void launch(void) { rcc_foreach(halve, rcc_grid2(2, 2), table, table); }

// CHECK: :[[@LINE+1]]:19: error: the restricted profile has no numbers of over 32 bits, so 'double' is not allowed; use 'int' or 'float', or leave the profile
double RCC_KERNEL wide_result(float in) { return in; }
// CHECK: :[[@LINE+1]]:50: error: the restricted profile has no pointers, so 'const float *' is not allowed; use values and arrays, or leave the profile
float RCC_KERNEL shares(RCC_UNIFORM const float *from, rcc_index x) { return 0; }
// CHECK: :[[@LINE+1]]:39: error: the restricted profile has no numbers of over 32 bits, so 'rcc_long2[3]'
struct holder { int narrow; rcc_long2 wide[3]; };

float expressions(float in) {
  // CHECK: :[[@LINE+1]]:13: error: the restricted profile has no numbers of over 32 bits, so 'rcc_index'
  rcc_index counter = 0;
  // CHECK: :[[@LINE+1]]:9: error: the restricted profile has no numbers of over 32 bits, so 'double'
  in *= 0.1;
  // CHECK: :[[@LINE+1]]:8: error: the restricted profile has no numbers of over 32 bits, so 'double'
  in = sqrt(in);
  // CHECK: :[[@LINE+1]]:8: error: the restricted profile has no numbers of over 32 bits, so 'long'
  in = (long)in;
  // CHECK: :[[@LINE+1]]:9: error: the restricted profile has no numbers of over 32 bits, so 'long'
  in += 4294967296;
  // CHECK: :[[@LINE+1]]:11: error: the restricted profile has no pointers, so 'float *'
  return *&in;
}
