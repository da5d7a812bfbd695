// Each kind of output, under its default name in the working directory.
// RUN: rm -rf %t && mkdir %t && cd %t
#pragma rcc version(1)
double RCC_KERNEL twice(double in) { return 2 * in; }

// RUN: %rcc %s && llvm-dis emit.bc -o - | FileCheck %s --check-prefix=IR
// RUN: %rcc --emit=llvm %s && FileCheck %s --check-prefix=IR < emit.ll
// IR: define i32 @twice.expand(
// IR: !rcc.version =

// RUN: %rcc --emit=asm %s && FileCheck %s --check-prefix=ASM < emit.s
// ASM: {{^}}twice.expand:

// RUN: %rcc --emit=obj %s && llvm-nm emit.o | FileCheck %s --check-prefix=OBJ
// OBJ: T twice{{$}}
// OBJ: T twice.expand

// Bitcode is the default, and -o takes its value joined or apart.
// RUN: %rcc --emit=bc -o apart %s && cmp emit.bc apart
// RUN: %rcc %s -ojoined && cmp emit.bc joined
// RUN: %rcc %s -o - > piped && cmp emit.bc piped
// RUN: ls | count 7
