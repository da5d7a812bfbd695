// What R cannot use is a warning, and an error once bindings are asked for.
// RUN: %rcc %s -o %t.bc 2>&1 | FileCheck %s -DLEVEL=warning --implicit-check-not=warning: --implicit-check-not=note:
// RUN: not %rcc --reflect %t.dir %s -o %t.bc 2>&1 | FileCheck %s -DLEVEL=error
// RUN: %rcc -Wno-rcc-export %s -o %t.bc 2>&1 | count 0
// RUN: %rcc dump %t.bc | FileCheck %s --check-prefix=KEPT
// KEPT: variable either: union number
// KEPT: function variadic(n: int) -> void
// KEPT-NEXT: not for R: it takes a variable number of arguments
// KEPT: function init(n: int) -> void
#pragma rcc version(1)

union number {
  int whole;
  float real;
};
static union number fine_if_static;
// CHECK: :[[@LINE+1]]:14: [[LEVEL]]: R cannot use variable 'either': its type involves a union; make it static
union number either;

struct flags {
  int fine;
  unsigned on : 1;
};
struct outer {
  struct flags inner;
};
// CHECK: :[[@LINE+2]]:24: [[LEVEL]]: R cannot use function 'bits': parameter 'o' involves a bit-field; make it static
// CHECK: :[[@LINE-6]]:12: note: in this field of 'struct flags'
void bits(struct outer o) {}

typedef struct node *link;
struct node {
  link next;
};
// CHECK: :[[@LINE+2]]:13: [[LEVEL]]: {{.*}} involves a pointer inside a struct
// CHECK: :[[@LINE-3]]:8: note: in this field of 'struct node'
struct node head;

// CHECK: :[[@LINE+1]]:19: [[LEVEL]]: {{.*}} involves a struct without a name
struct { int a; } nameless;
typedef struct { int a; } named_by_typedef;
named_by_typedef fine;

struct elsewhere;
// CHECK: :[[@LINE+1]]:34: [[LEVEL]]: {{.*}} involves a type that is not defined
void undefined(struct elsewhere *p) {}
// CHECK: :[[@LINE+1]]:21: [[LEVEL]]: {{.*}} involves a pointer to a pointer
void twice(double **p) {}
// CHECK: :[[@LINE+1]]:24: [[LEVEL]]: {{.*}} involves a pointer to a function
void callback(double (*f)(double)) {}
// CHECK: :[[@LINE+1]]:20: [[LEVEL]]: {{.*}} involves a pointer to void
void untyped(void *p) {}
// CHECK: :[[@LINE+1]]:9: [[LEVEL]]: {{.*}} its result involves a pointer, whose length R cannot know
double *address(void) { return 0; }
const char *text(const char *s, const double (*rows)[3]) { return s; }
// CHECK: :[[@LINE+1]]:10: [[LEVEL]]: {{.*}} involves '__int128', which R has no match for
__int128 wide;

int count;
// CHECK: :[[@LINE+1]]:31: [[LEVEL]]: {{.*}} involves the size 'count', which is not arithmetic on integer parameters
void global_size(const double x[count]) {}
void sizes(int n, unsigned k, const double x[(rcc_index)n * (k + 1u) / 2], double y[static 3]) {}

// CHECK: :[[@LINE+1]]:6: [[LEVEL]]: R cannot use function 'variadic': it takes a variable number of arguments
void variadic(int n, ...) {}
// CHECK: :[[@LINE+1]]:19: [[LEVEL]]: R cannot use variable 'mine': it is thread-local
_Thread_local int mine;
// CHECK: :[[@LINE+1]]:5: [[LEVEL]]: R cannot use variable 'labelled': its symbol has another name
int labelled __asm__("other");
// CHECK: :[[@LINE+1]]:11: [[LEVEL]]: exported constant 'zero' has no value; initialise it, or make it static
const int zero;
// CHECK: :[[@LINE+1]]:6: [[LEVEL]]: 'init' runs at load only if it is 'void init(void)'
void init(int n) {}

// The runtime's own types are never for R.
int region(const rcc_slot *in, rcc_slot *out) { return 0; }

// CHECK: :[[@LINE+1]]:57: [[LEVEL]]: R cannot use kernel 'peek': parameter 'p' involves a pointer to void
void RCC_KERNEL peek(double in, RCC_UNIFORM const void *p) {}

static void pick(union number *n, int in) { n->whole = in; }
static void keep(union number *n, const union number *other) {}
// CHECK: :[[@LINE+1]]:20: [[LEVEL]]: R cannot use reduction 'last': its result involves a union; add 'static' to its pragma
#pragma rcc reduce(last) accumulator(pick) combiner(keep)

// CHECK: :[[@LINE+1]]:25: [[LEVEL]]: R cannot use type 'number': its type involves a union; remove the pragma
#pragma rcc export_type(number)
