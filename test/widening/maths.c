// The vector forms of the `rcc_simd_` functions suit the CPU.
// RUN: %rcc --emit=asm -march=x86-64-v2 %s -o - | FileCheck %s --check-prefix=NONE
// RUN: %rcc --emit=asm -march=x86-64-v3 %s -o - | FileCheck %s --check-prefix=FOUR
// RUN: %rcc --emit=asm -march=x86-64-v4 %s -o - | FileCheck %s --check-prefix=EIGHT
// RUN: %rcc --emit=asm -march=sapphirerapids %s -o - | FileCheck %s --check-prefix=EIGHT
#pragma rcc version(1)

double RCC_KERNEL mix(double in) {
  return rcc_simd_dnorm(rcc_simd_power(in, rcc_simd_exp(in, 0), 0), 0, 1, 0);
}

// NONE-NOT:  {{_x4|_x8}}
// FOUR-NOT:  _x8
// FOUR:      rcc_simd_exp_x4x2
// FOUR:      rcc_simd_power_x4x2
// FOUR:      rcc_simd_dnorm_x4x2
// FOUR-NOT:  _x8
// EIGHT:     rcc_simd_exp_x8
// EIGHT:     rcc_simd_power_x8
// EIGHT:     rcc_simd_dnorm_x8
