// RUN: %refuse
#pragma rcc version(1)

double RCC_KERNEL labelled(double in) __asm__("other");
// CHECK: :[[@LINE+1]]:8: error: 'labelled' must be defined under its own name
double labelled(double in) { return in; }

// CHECK: :[[@LINE+1]]:26: error: 'only_inline' must be defined under its own name
inline double RCC_KERNEL only_inline(double in) { return in; }
static inline double RCC_KERNEL static_inline(double in) { return in; }

static void plain(rcc_index x) {}
static void RCC_KERNEL marked(rcc_index x) {}
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: the first argument of rcc_foreach must name an RCC_KERNEL
static void sized_by_plain(double a[rcc_foreach(plain, 1) + 1]) {}
static void sized_by_kernel(double a[rcc_foreach(marked, 1) + 1]) {}
