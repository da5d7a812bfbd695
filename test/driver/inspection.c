#pragma rcc version(1)
double RCC_KERNEL halve(double in) { return in / 2; }

// RUN: %rcc --emit=ast %s | FileCheck %s --check-prefix=TREE --implicit-check-not=rcc_sqrt
// RUN: %rcc -Xclang -ast-dump %s | FileCheck %s --check-prefix=TREE
// TREE: FunctionDecl {{.*}} halve 'double (double)'
// TREE: BinaryOperator {{.*}} '/'

// RUN: %rcc -print-before=sroa -print-after=sroa %s -o %t.bc 2>&1 | FileCheck %s --check-prefix=PASS
// RUN: %rcc -mllvm -print-before-all -print-after-all %s -o %t.bc 2>&1 | FileCheck %s --check-prefix=PASS
// PASS:      IR Dump Before SROAPass on halve
// PASS:      alloca double
// PASS:      IR Dump After SROAPass on halve
// PASS-NOT:  alloca
// PASS:      ret double

// RUN: %rcc -g -O0 --emit=llvm %s -o - | FileCheck %s --check-prefix=DEBUG
// RUN: %rcc -g --emit=obj %s -o %t.o && llvm-dwarfdump %t.o | grep 'DW_AT_name.*"in"'
// RUN: %rcc --emit=llvm %s -o - | not grep DILocation
// DEBUG: !DISubprogram(name: "halve", {{.*}} line: 2,
// DEBUG: !DILocalVariable(name: "in"

// With nothing to slice, the C is the source. `none` writes nothing.
// RUN: %rcc --emit=c %s | diff %s -
// RUN: rm -rf %t && mkdir %t && cd %t && %rcc --emit=none %s && ls | count 0
