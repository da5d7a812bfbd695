// What reference counting leaves out. test/unit/HandleTest.cpp checks the counts.
// RUN: %rcc --emit=llvm %s -o - | FileCheck %s --implicit-check-not=rcc_retain --implicit-check-not=rcc.finalize
// RUN: %rcc -g -O0 --emit=obj %s -o %t.o
#pragma rcc version(1)

// A parameter that is only read, and passed on, is not counted.
// CHECK-LABEL: define {{.*}} @first(
// CHECK-NOT:   rcc_release
double first(rcc_doubles v) { return v->data[0]; }
double borrows(rcc_doubles v) { return first(v); }

// A result's reference moves into the variable, and on to the caller.
// CHECK-LABEL: define {{.*}} @fresh(
// CHECK-NOT:   rcc_release
rcc_doubles fresh(rcc_index n) { return n > 0 ? rcc_new_doubles(n) : 0; }

// CHECK-LABEL: define {{.*}} @owns(
// CHECK:       call void @rcc_release(
double owns(void) {
  rcc_doubles v = fresh(1);
  return first(v);
}
