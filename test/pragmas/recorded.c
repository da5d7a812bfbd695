// RUN: %rcc %s -o %t.bc && %rcc dump %t.bc | FileCheck %s --implicit-check-not=pragma

// CHECK: pragma version(1)
#pragma rcc version(1)
// CHECK: pragma license(MIT licence)
#pragma rcc license("MIT " "licence")
// CHECK: pragma author(A. N. Other)
#pragma author(A. N. Other)
// CHECK: pragma tuned(for (large) inputs)
#pragma tuned for (large) inputs

// Clang's own, those that steer the compiler, and one that could pass for ours.
#pragma STDC FP_CONTRACT OFF
#pragma rcc slice(off)
#pragma version(7)
