// RUN: %rcc -O0 --emit=llvm %s -o - | FileCheck %s --check-prefix=PLAIN
// RUN: %rcc -O1 --emit=llvm %s -o - | FileCheck %s --check-prefix=SIMPLIFIED
// RUN: %rcc -O2 --emit=llvm %s -o - | FileCheck %s --check-prefix=SIMPLIFIED
// RUN: %rcc -O3 --emit=llvm %s -o %t.ll && FileCheck %s --check-prefix=SIMPLIFIED < %t.ll
// RUN: %rcc --emit=llvm %s -o - | diff %t.ll -
#pragma rcc version(1)

// PLAIN: define {{.*}} @square(
// PLAIN-NEXT: alloca double
// SIMPLIFIED: define {{.*}} @square(
// SIMPLIFIED-NEXT: fmul double %0, %0
double square(double in) { return in * in; }
