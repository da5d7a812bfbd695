// Clones.h: compiles a function once more for AVX2. The dynamic loader picks the one for the CPU.
// Clang does not always instantiate the class templates that only such a function uses.
#pragma once

#ifdef __x86_64__
#define RCC_CLONED __attribute__((target_clones("avx2", "default")))
#else
#define RCC_CLONED
#endif
