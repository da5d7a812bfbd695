// Launched kernels and the parts of reductions count as used, wherever the pragma stands.
// RUN: %rcc --emit=none -Wall -Wextra -Wshadow %s 2>&1 | FileCheck %s --implicit-check-not=warning:
#pragma rcc version(1)

static float RCC_KERNEL launched(rcc_float3 in) { return rcc_clamp(rcc_norm(in), 0, 1); }
void launch(rcc_index n, float out[n], const rcc_float3 in[n]) { rcc_foreach(launched, n, out, in); }

// CHECK: :[[@LINE+1]]:13: warning: unused function 'forgotten'
static void forgotten(double *sum) { *sum = 0; }

#pragma rcc reduce(before) accumulator(add)
static void add(double *sum, double in) { *sum += in; }
static void start(double *sum) { *sum = 0; }
#pragma rcc reduce(after) accumulator(add) initializer(start)
