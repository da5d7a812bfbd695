// The forms of reduction. test/unit/SlicerTest.cpp runs these too.
// RUN: %remarks
#pragma rcc version(1)
#define PARAMETERS rcc_index n, double y[n], const double x[n], int out[n], const int key[n]
#include <math.h>
#define MAX(a, b) ((a) > (b) ? (a) : (b))

void integers(PARAMETERS) {
  int count = 5, down = 0, any = 0, mixed = 0;
  long sum = 0;
  unsigned product = 3;
  signed char narrow = 1, all = -1;
  rcc_bool found = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i' into a kernel that reduces 'count', 'down', 'sum', 'product',
  for (int i = 0; i < n; i++) {
    if (key[i] > 7)
      count++;
    else
      --down;
    sum = key[i] + sum - i;
    product *= 2 * key[i] + 1;
    narrow -= key[i];
    any |= key[i];
    all &= key[i] | 0x70;
    mixed = mixed ^ i;
    found |= key[i] & 2;
  }
  out[0] = count, out[1] = down, out[2] = sum, out[3] = product, out[4] = narrow;
  out[5] = all, out[6] = mixed, out[7] = found, out[8] = any;
}

static long least(long a, long b) {
  if (a < b)
    return a;
  return b;
}

void extremes(PARAMETERS) {
  int a = 99, b = -99, c = 5, d = 99;
  long e = 99;
  unsigned f = -1;
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i' into a kernel that reduces 'a', 'b', 'c', 'd', 'e' and 'f' [
  for (int i = 0; i < n; i++) {
    a = key[i] < a ? key[i] : a;
    b = MAX(b, -key[i] - 1);
    if (c <= key[i] + i) {
      c = key[i] + i;
    }
    d = rcc_minimum(key[i] + 2, d);
    e = least(3 + key[i], e);
    if (key[i] - 3 < f)
      f = key[i] - 3;
  }
  out[0] = a, out[1] = b, out[2] = c, out[3] = d, out[4] = e, out[5] = f;
}

void reals(PARAMETERS) {
  double sum = 0.5, low = NAN, high = -99, missing = 0, sign = 1;
  rcc_double2 pair = {0, 1};
#pragma rcc slice(reassociate)
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i' into a kernel that reduces 'sum', 'low', 'high', 'missing', 'sign'
  for (int i = 0; i < n; i++) {
    sum += x[i];
    low = fmin(key[i] ? x[i] : NAN, low);
    if (x[i] > high)
      high = x[i];
    missing = rcc_max(missing, i == 50 ? RCC_NA_REAL : x[i]);
    sign *= x[i] < 0 ? -1 : 1;
    pair += (rcc_double2){x[i], key[i]};
  }
  y[0] = sum, y[1] = low, y[2] = high, y[3] = missing, y[4] = sign, y[5] = pair.x - pair.y;
}

int tally;
typedef struct {
  int limit, over, bins[2][4];
} summary;

static void summarise(int n, const int *key, summary *s, int *sum, int counts[16], int *unused) {
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i' into a kernel that reduces 's->over', 's->bins', '*sum', 'counts',
  for (int i = 0; i < n; i++) {
    s->over += key[i] > s->limit;
    s->bins[i % 2][key[i] / 4]++;
    *sum += key[i];
    counts[key[i]] += 2;
    counts[0] -= 1;
    tally++;
    if (unused)
      ++*unused;
  }
}

void through_pointers(PARAMETERS) {
  summary *s = (summary *)out;
  s->limit = tally = 3;
  summarise(n, key, s, out + 20, out + 30, 0);
  summarise(n, key, s, out + 31, out + 30, &s->limit);
  out[50] = tally;
}

void histogram(PARAMETERS) {
  int counts[2000] = {0};
  short highest[16] = {0};
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loops over 'i' and 'j' into a kernel that reduces 'counts' and 'highest'
  for (int i = 0; i < n / 100; i++)
    for (int j = 0; j < 100; j++) {
      counts[key[i] * key[j]]++;
      highest[key[j]] = MAX(highest[key[j]], (short)(i - j));
      y[i * 100 + j] = x[i];
    }
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: it does too little work
  for (int k = 0; k < 16; k++)
    out[k] = counts[k * k] + highest[k];
}

#define ADD(value) count += value
static void bump(int *counter) { ++*counter; }

void serial_reductions(PARAMETERS) {
  double sum = 0;
  int count = 0, low = 0, at = 0;
  static int large[20000];
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: reducing 'sum' in another order may change its rounding
  for (int i = 0; i < n; i++)
    sum += x[i];
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: every iteration may assign to 'count'
  for (int i = 0; i < n; i++)
    count += x[i] / 2;
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: every iteration may assign to 'count'
  for (int i = 0; i < n; i++)
    count = key[i] - count;
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: 'count' would see only a part of the reduction of 'count'
  for (int i = 0; i < n; i++) {
    count += key[i];
    out[i] = count;
  }
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: 'count' is updated in two different ways
  for (int i = 0; i < n; i++) {
    count += key[i];
    count &= 0xfff;
  }
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: every iteration may assign to 'low'
  for (long i = 0; i < n; i++)
    low = -i * 99999999 < low ? -i * 99999999 : low;
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: every iteration may assign to 'low'
  for (int i = 0; i < n; i++)
    if (key[i] < low)
      low = key[i], at = i;
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: two iterations may update the same 'out[key[i]]'
  for (int i = 0; i < n; i++)
    out[key[i]]++;
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: each thread would need its own 'large'
  for (int i = 0; i < n; i++)
    large[key[i]] ^= 1;
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: a macro hides a use of 'count'
  for (int i = 0; i < n; i++)
    ADD(key[i]);
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: every iteration may assign to '*counter'
  for (int i = 0; i < n; i++)
    bump(&at);
  y[0] = sum, y[1] = count, y[2] = low, y[3] = at;
}
