// What a body may take along when it moves. test/unit/SlicerTest.cpp runs these too.
// RUN: %remarks
#pragma rcc version(1)
#define PARAMETERS rcc_index n, double y[n], const double x[n], int out[n], const int key[n]
#include <math.h>

int gain = 2;
static const double weights[] = {1, 2, 3, 4};
static double weighted(int k) { return gain * weights[k & 3]; }
typedef struct {
  double scale, shifts[4];
} settings;
static double scaled(const settings *by, double value) { return by->scale * value; }

void state(PARAMETERS) {
  typedef float real;
  const int width = 2;
  static int offset = 3;
  real z = 2;
  long double wide = 4;
  rcc_double2 pair = {1, 2};
  double table[3] = {5, 6, 7}, list[2] = {8, 9};
  settings set = {2, {1, 2, 3, 4}};
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i' into a kernel; tested at run time: overlap [
  for (int i = 0; i < n; i++) {
    double scratch[width];
    scratch[0] = z, scratch[1] = wide;
    y[i] = scaled(&set, x[i]) + set.shifts[i & 3] + table[i % (sizeof table / sizeof *table)] +
           list[i & 1] + weighted(i) + offset + scratch[i & 1] + pair.y + sin(i) + pow(i, 0.5);
  }
}

// The loop writes to what it reads as `factor`.
void serial_when_run(PARAMETERS) {
  struct {
    int values[50], factor;
  } all = {{0}, 2};
  int *values = (int *)&all, *factor = &all.factor;
#pragma rcc slice(on)
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i'
  for (int i = 50; i >= 0; i--)
    values[i] = *factor + 1;
  out[0] = values[0];
}

void old_style(PARAMETERS) {
  int i, j, first;
  double t, unset;
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i'
  for (i = 0; i < n; i++) {
    first = 3 * i;
    for (t = j = 0; j < 3; j++)
      y[first + j] = t += x[i];
    if (key[i] > 99)
      y[first] = unset;
  }
  t = i;
  out[0] = t;
}

int names_body, names_kernel, i_count, partial, x_;
void names(PARAMETERS) {
  int total = 1, k = 2;
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i' into a kernel that reduces 'total'
  for (int i = 0; i < n; i++) {
    y[i] = x[i] + k + i_count + partial + x_;
    int k = key[i], i = 4;
    total += k * i;
  }
  out[0] = total;
}

void serial_values_that_live_on(PARAMETERS) {
  double last = 0, before = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: every iteration may assign to 'last', and no reduction was generated
  for (int i = 0; i < n; i++)
    last = x[i];
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: every iteration may assign to 'before'
  for (int i = 0; i < n; i++) {
    if (key[i] > 3)
      before = x[i];
    y[i] = before;
  }
  out[0] = last;
}
