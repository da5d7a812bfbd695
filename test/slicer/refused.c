// Loops that are left alone for what they call, or for where their text stands.
// RUN: %remarks
#pragma rcc version(1)
double unknown(double);
double declared(double) RCC_CONST;
_Thread_local int mine;
volatile int device;
static double RCC_KERNEL twice(double in) { return 2 * in; }

void effects(int n, double *y, double (*call)(double)) {
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i'
  for (int i = 0; i < n; i++)
    y[i] = declared(i) + rcc_exp(i);
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: the effects of calling 'unknown' are not known
  for (int i = 0; i < n; i++)
    y[i] = unknown(i);
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: the effects of calling 'call' are not known
  for (int i = 0; i < n; i++)
    y[i] = call(i);
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: 'rcc_gamma' may call R
  for (int i = 0; i < n; i++)
    y[i] = rcc_gamma(i);
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: it launches a kernel
  for (int i = 0; i < n; i++)
    rcc_foreach(twice, 1, y + i, y + i);
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: 'device' is volatile or atomic
  for (int i = 0; i < n; i++)
    y[i] = device;
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: 'mine' differs between threads
  for (int i = 0; i < n; i++)
    y[i] = mine;
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: it uses a construct that is not analysed
  for (int i = 0; i < n; i++)
    __asm__("");
}

int scale = 2;
static int scaled(int value) { return scale * value; }
void hides(int n, int *y, int scale) {
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: 'scale' may overlap 'y[i]', and 'scale' is not in scope
  for (int i = 0; i < n; i++)
    y[i] = scaled(scale);
}

#define TEN(call) (call + call + call + call + call + call + call + call + call + call)
static double small(double v) { return TEN(TEN(v)); }
static double large(double v) { return TEN(TEN(small(v))); }
void huge(int n, double *y) {
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: it is too large to analyse
  for (int i = 0; i < n; i++)
    y[i] = TEN(large(i));
}

#define EACH(i, n) for (int i = 0; i < n; i++)
#define SET(to, value) to = value

void text(int n, double *y) {
  enum { Local = 2 };
  struct hidden {
    int value;
  } box = {n};
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i'
  for (int i = 0; i < n; i++) {
    enum { Own = 3 };
    static const int table[] = {1, 2};
#ifdef SET
    SET(y[i], Own + table[i & 1]);
#else
    nonsense
#endif
  }
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: it comes from a macro or a header
  EACH(i, n) y[i] = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: 'Local' is not declared before this function
  for (int i = 0; i < n; i++)
    y[i] = Local;
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: the type of 'box' has no name before this function
  for (int i = 0; i < n; i++)
    y[i] = box.value;
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: it declares static variable 'calls'
  for (int i = 0; i < n; i++) {
    static int calls;
    y[i] = calls;
  }
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: '__func__' would differ in a kernel
  for (int i = 0; i < n; i++)
    y[i] = __func__[0];
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: '__COUNTER__' would differ in a kernel
  for (int i = 0; i < n; i++)
    y[i] = __COUNTER__;
#pragma unroll 2
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: a pragma asks for it to be optimised as a loop
  for (int i = 0; i < n; i++)
    y[i] = 1;
#define LATE 2
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: a directive in this function would not carry over
  for (int i = 0; i < n; i++)
    y[i] = LATE;
}

void fused(int n, double *y) {
#pragma STDC FP_CONTRACT ON
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: its function has its own target or floating-point rules
  for (int i = 0; i < n; i++)
    y[i] = y[i] * y[i] + 1;
}

extern inline void shared(int n, double *y) {
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: inline function 'shared' cannot use a static kernel
  for (int i = 0; i < n; i++)
    y[i] = 0;
}
