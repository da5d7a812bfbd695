// RUN: %refuse
#pragma rcc version(1)
typedef struct { rcc_doubles values; } box;

static double RCC_KERNEL shares(RCC_UNIFORM rcc_doubles v, RCC_UNIFORM box b, rcc_index x) { return 0; }
// CHECK: :[[@LINE+1]]:36: error: 'in' cannot use 'box', because inputs, results and accumulators hold no handles; pass a handle as RCC_UNIFORM
static double RCC_KERNEL takes(box in) { return 0; }
// CHECK: :[[@LINE+1]]:31: error: 'gives' cannot use 'rcc_doubles'
static rcc_doubles RCC_KERNEL gives(double in) { return 0; }
// CHECK: :[[@LINE+1]]:26: error: 'all' cannot use 'box'
static void collect(box *all, double in) {}
static void merge(box *all, const box *other) {}
#pragma rcc reduce(collected) accumulator(collect) combiner(merge)
static void add(double *sum, double in) {}
// CHECK: :[[@LINE+1]]:23: error: 'out' cannot use 'box'
static void wrap(box *out, const double *sum) {}
#pragma rcc reduce(wrapped) accumulator(add) outconverter(wrap)

union through_pointer { box *b; int n; };
// CHECK: :[[@LINE+1]]:20: error: union member 'b' holds a handle, whose references could not be counted; use a struct
union either { box b; int n; };
// CHECK: :[[@LINE+1]]:40: error: 'rest' is an array of handles, so its size must be a constant
struct open_ended { int n; rcc_doubles rest[]; };
// CHECK: :[[@LINE+1]]:29: error: 'guarded' holds a handle, so it cannot be atomic; make it a plain variable
static _Atomic(rcc_doubles) guarded;
// CHECK: :[[@LINE+1]]:34: error: 'own' holds a handle, so it cannot be thread-local
static _Thread_local rcc_doubles own;

static void forget(rcc_doubles *v) {}
static void declarations(int n, rcc_doubles given[n]) {
  rcc_doubles fixed[3], (*rows)[n];
  // CHECK: :[[@LINE+1]]:15: error: 'varying' is an array of handles, so its size must be a constant
  rcc_doubles varying[n];
  // CHECK: :[[@LINE+1]]:15: error: 'cleaned' holds a handle, so it cannot have a cleanup function
  rcc_doubles cleaned __attribute__((cleanup(forget)));
  // CHECK: :[[@LINE+1]]:28: error: an object of type 'struct rcc_double_vector' can only be made by rcc_new_doubles or rcc_new_integers; use a handle
  struct rcc_double_vector on_stack = {1, 0};
  rcc_doubles sized = rcc_new_doubles(sizeof sized);
  // CHECK: :[[@LINE+1]]:15: error: 'early' holds a handle and is used in its own initializer; declare it first, and then assign to it
  rcc_doubles early = rcc_new_doubles(early ? 1 : 2);
}

static void expressions(rcc_doubles v, rcc_doubles *many) {
  many[1]->data[1] = *(v->data + 1) + (v == *(many + 1));
  // CHECK: :[[@LINE+1]]:9: error: a handle does not support arithmetic or subscripts; its elements are in '->data'
  v = v + 1;
  // CHECK: :[[@LINE+1]]:4: error: a handle does not support arithmetic
  v++;
  // CHECK: :[[@LINE+1]]:5: error: a handle does not support arithmetic
  v -= 1;
  // CHECK: :[[@LINE+1]]:3: error: a handle does not support arithmetic
  v[1].data[0] = 0;
  // CHECK: :[[@LINE+1]]:3: error: an atomic operation on a handle would not count its references
  __atomic_store_n(many, v, __ATOMIC_RELAXED);
  // CHECK: :[[@LINE+1]]:3: error: an atomic operation on a handle
  __sync_lock_test_and_set(many, v);

  box b = (box){v};
  v = (box){v}.values;
  // CHECK: :[[@LINE+1]]:19: error: a compound literal that holds a handle can only be used as a value; declare a variable
  box *address = &(box){v};
  // CHECK: :[[@LINE+1]]:10: error: a compound literal that holds a handle
  many = (rcc_doubles[]){v, v};
  // CHECK: :[[@LINE+1]]:3: error: a compound literal that holds a handle
  (box){v}.values = 0;

  // CHECK: :[[@LINE+1]]:3: error: 'rcc_release' is not for dialect code, whose references the compiler counts; to release a handle early, assign 0 to it
  rcc_release(v);
  // CHECK: :[[@LINE+1]]:26: error: 'rcc_retain' is not for dialect code
  void (*keep)(void *) = rcc_retain;
}
