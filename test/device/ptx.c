// Without the CUDA toolkit, the maths is left to be linked.
// RUN: env CUDA_HOME=%t.none %rcc --emit=ptx %s -o - | FileCheck %s --check-prefixes=CHECK,BARE
// RUN: %if cuda %{ %rcc --emit=ptx -march=sm_90 %s -o %t.ptx && ptxas -arch=sm_90 %t.ptx -o %t.cubin %}
// RUN: %if cuda %{ FileCheck %s --implicit-check-not=.extern < %t.ptx %}
// RUN: not %rcc --emit=ptx -march=znver3 %s -o - 2>&1 | FileCheck %s --check-prefix=GPU
// GPU: error: 'znver3' is not a GPU of NVIDIA's
#pragma rcc version(1)

// CHECK: // kernel decay doubles int64 | out=written in=read k=8
// BARE: .target sm_75
// BARE: .extern .func {{.*}} __nv_exp
// CHECK: .entry rcc_run_decay(
// CHECK: %ctaid.x
// BARE-NOT: fma
// CHECK: st.global
double RCC_KERNEL decay(double in, RCC_UNIFORM double k) { return rcc_exp(k * in + 1); }

// CHECK: .entry rcc_run_scatter(
// CHECK: atom.{{.*}}cas.b64
void RCC_KERNEL scatter(rcc_float3 in, RCC_UNIFORM double sums[1]) {
  rcc_atomic_add(sums, rcc_norm(rcc_lanewise(sin, in)));
}

// CHECK: .entry rcc_run_total(
// CHECK: bar{{(rier)?}}.sync
// CHECK: .entry rcc_finish_total(
static void add(double *sum, double in) { *sum += in; }
#pragma rcc reduce(total) accumulator(add)
