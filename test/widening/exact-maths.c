// RUN: %rcc --emit=asm -march=x86-64-v3 %s -o - | FileCheck %s --implicit-check-not=sincos
// RUN: %decide %s 2>&1 | FileCheck %s --check-prefix=REMARK --implicit-check-not=remark
#pragma rcc version(1)

// A scalar call for R's bits goes straight to the routine that R calls.
// CHECK-LABEL: {{^}}exact:
// CHECK-DAG:   callq sin@PLT
// CHECK-DAG:   callq cos@PLT
// CHECK-DAG:   callq R_pow@PLT
double exact(double x) { return rcc_simd_raise(x, rcc_simd_sin(x, 1), 1) + rcc_simd_cos(x, 1); }

// Any other must round as its lanes do.
// CHECK-LABEL: {{^}}inexact:
// CHECK-DAG:   callq rcc_simd_exp@PLT
// CHECK-DAG:   callq rcc_simd_log@PLT
double inexact(double x, double flag) { return rcc_simd_exp(x, 0) + rcc_simd_log(x, flag); }

// A call in an arm is the widening pass's, which skips it when no lane wants it.
// REMARK: remark: {{.*}} sometimes.range gets {{.*}} lanes
double RCC_KERNEL always(double in) { return rcc_simd_log(in, 1); }
double RCC_KERNEL sometimes(double in) { return in > 5 ? rcc_simd_log(in, 1) : in; }
