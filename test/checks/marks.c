// These programs have always compiled, so they draw warnings unless bindings are wanted.
// RUN: %rcc --emit=none %s 2>&1 | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
// RUN: %rcc --emit=none -Wno-rcc-kernel -Wno-rcc-prefix %s 2>&1 | count 0
// RUN: not %rcc --emit=none -Werror=rcc-prefix %s
#pragma rcc version(1)
#pragma clang diagnostic ignored "-Wdeprecated-non-prototype"

// CHECK: :[[@LINE+1]]:45: warning: parameter 'in' of a kernel is passed as a wider type; declare it inside the parentheses
static float RCC_KERNEL old_style(in) float in; { return in; }

int RCC_KERNEL number(double in) {
  static const int table[] = {1, 2};
  static _Atomic int safe;
  return safe++ + table[in > 0];
}

static void add(double *sum, double in, RCC_UNIFORM double k) { *sum += k * in; }
static void merge(double *sum, const double *other) { *sum += *other; }
// CHECK: :[[@LINE+1]]:39: warning: RCC_UNIFORM has no effect on 'sum'
static void start(RCC_UNIFORM double *sum) { *sum = 0; }
#pragma rcc reduce(total) initializer(start) accumulator(add) combiner(merge)

// CHECK: :[[@LINE+1]]:19: warning: RCC_KERNEL has no effect on 'variable', which is not a function; remove it
double RCC_KERNEL variable;
// CHECK: :[[@LINE+1]]:47: warning: RCC_UNIFORM has no effect on 'k', which is not a parameter of a kernel or an accumulator; remove it, or mark the function RCC_KERNEL
double unmarked(double in, RCC_UNIFORM double k) { return k * in; }
double marked_later(double in, RCC_UNIFORM double k);
double RCC_KERNEL marked_later(double in, double k) { return k * in; }

// CHECK: :[[@LINE+1]]:12: warning: 'rcc_mine' starts with 'rcc_', which is reserved for the runtime; rename it [-Wrcc-prefix]
static int rcc_mine(int rcc_parameter) { int rcc_local = rcc_parameter; return rcc_local; }
// CHECK: :[[@LINE+1]]:12: warning: 'rcc_global' starts with
static int rcc_global;
// CHECK: :[[@LINE+1]]:8: warning: 'rcc_tag' starts with
struct rcc_tag { int rcc_field; };
// CHECK: :[[@LINE+1]]:8: warning: 'rcc_constant' starts with
enum { rcc_constant };
// CHECK: :[[@LINE+1]]:13: warning: 'rcc_alias' starts with
typedef int rcc_alias;
rcc_bool rcc_poll(void);
extern volatile int rcc_attention;
int rccmine;
