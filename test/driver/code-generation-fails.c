// An error from the last stage fails the run, like any other.
// RUN: rm -f %t.o && not %rcc --emit=obj -DCODE='"no_such_instruction"' %s -o %t.o 2>&1 | FileCheck %s
// RUN: not test -e %t.o
// RUN: %rcc --emit=obj -DCODE='"nop"' %s -o %t.o
// CHECK: error: {{.*}}instruction mnemonic
#pragma rcc version(1)
void run(void) { __asm__(CODE); }
