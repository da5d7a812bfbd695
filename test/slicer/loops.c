// Which loops are counted, and how they nest. test/unit/SlicerTest.cpp runs these too.
// RUN: %remarks
#pragma rcc version(1)
#define PARAMETERS rcc_index n, double y[n], const double x[n], int out[n], const int key[n]

void axpy(PARAMETERS) {
  out[0] = 1;
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i' into a kernel; tested at run time: overlap [
  for (rcc_index i = 0; i < n; i++)
    y[i] += 3 * x[i];
  out[1] = y[0];
}

void starts_and_strides(PARAMETERS) {
  int stride = key[1] % 2 + 1, i;
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i'
  for (i = key[2]; n > i; i += 2)
    y[i] = x[i] * x[i + 1] + i;
  out[0] = i;
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i'
  for (i = n - 1; i >= 0; i = i - stride)
    y[i] -= 2 * x[i] + i;
  out[1] = i;
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i'
  for (; i <= n; i = stride + i)
    y[i] *= x[i] - 1 + i;
  out[2] = i;
}

void unsigned_counters(PARAMETERS) {
  unsigned long size = n > 0 ? n : 0;
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i'
  for (unsigned long i = size; i != 0; --i)
    y[i - 1] = x[i] + 1;
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i'
  for (unsigned i = 1; i < size; i++)
    out[i - 1] = key[i] + key[i + 1];
}

// The first of these wraps around, and the second compares -1 as a large number.
void serial_when_run(PARAMETERS) {
#pragma rcc slice(on)
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i'
  for (unsigned char i = 200; i != (n & 127); i++)
    out[i] = i;
#pragma rcc slice(on)
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i'
  for (int i = -1; i < (unsigned)n; i++)
    y[i] = 0;
}

void three_deep(PARAMETERS) {
  int i, j = -1, k = -1, planes = n / 200;
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loops over 'i', 'j' and 'k' into a kernel; tested at run time: subscripts [
  for (i = 0; i < planes; i++)
    for (j = 19; j >= 0; j--) {
      for (k = 0; k < 29; k += 3)
        for (int times = 0; times < k; times++)
          y[(i * 20 + j) * 30 + k] += i - j * times;
    }
  out[0] = i, out[1] = j, out[2] = k;
}

void short_rows(PARAMETERS) {
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i' into
  for (int i = 0; i < n; i++)
    for (int k = 0; k < 3; k++)
      y[3 * i + k] += x[i] * k;
}

// The inner bound divides by zero when the outer loop does not run.
void inner_bound_waits(PARAMETERS) {
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loops over 'i' and 'j'
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 3 + 1 / n; j++)
      y[i + j * n] = j;
}

void time_steps(PARAMETERS) {
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: two iterations may write the same 'y[i + (t + 1) % 2 * n]'
  for (int t = 0; t < 4; t++)
    // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i'
    for (int i = 0; i < n; i++)
      y[i + (t + 1) % 2 * n] = y[i + t % 2 * n] + t;
}

void skips(PARAMETERS) {
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i'
  for (int i = 0; i < n; i++) {
    if (key[i] == 0)
      continue;
    switch (key[i] % 3) {
    case 0:
      break;
    default:
      out[i] = 1;
    }
    while (out[i] < key[i])
      if (++out[i] == 9)
        break;
  }
}

void serial_clauses(PARAMETERS) {
  int last = n, i;
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: its third clause must step one counter
  for (int i = 1; i < n; i *= 2)
    y[i] = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: its condition must compare 'i' with a bound
  for (int i = 0; i * i < n; i++)
    y[i] = 1;
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: its first clause must only set 'i'
  for (int i = 0, two = 2; i < n; i++)
    y[i] = two;
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: 'i', its bound and its step must be integers
  for (int i = 0; i < n / 2.0; i++)
    y[i] = 3;
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: 'i' may never meet its bound
  for (int i = 0; i != 2 * (n > 0) * n; i += 2)
    y[i] = 4;
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: its body changes counter 'i'
  for (int i = 0; i < n; i++)
    y[i++] = 5;
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: its bound or step uses 'last', which the loop changes
  for (int i = 0; i < last; i++)
    last--;
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: its start, bound or step has a side effect
  for (int i = last++; i < n; i++)
    y[i] = 6;
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: one iteration's 'out[i]' may be another's 'out[0]'
  for (int i = 0; i < n - out[0]; i++)
    out[i] = 7;
  const int *alias = &i;
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: counter 'i' is global or volatile, or its address is taken
  for (i = 0; i < n; i++)
    y[i] += *alias;
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: only 'for' loops are
  while (last > 0)
    y[--last] += 8;
}

void serial_exits(PARAMETERS) {
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: 'break' makes later iterations depend on this one
  for (int i = 0; i < n; i++)
    if ((out[i] = key[i]) == 3)
      break;
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: labels and 'goto' are not followed
  for (int i = 0; i < n; i++)
    if ((y[i] = key[i]) == 3)
      goto done;
done:
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: 'return' makes later iterations depend on this one
  for (int i = 0; i < n; i++)
    if ((y[i] = key[i]) == 4)
      return;
}

void serial_short(PARAMETERS) {
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: it does too little work to pay for a launch
  for (int i = 0; i < 3; i++)
    y[i] = x[i];
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i'
  for (int i = 0; i < n % 100; i++)
    y[i] += x[i];
}
