// How far `#pragma rcc slice` reaches.
// RUN: %remarks
#pragma rcc version(1)

// CHECK: warning: no loop follows this pragma in its function
double scopes(int n, double *y) {
  double sum = 0;
#pragma rcc slice(off)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i * n + j] = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i' into
  for (int i = 0; i < n; i++)
#pragma rcc slice(off)
    for (int j = 0; j < n; j++)
      y[i * n + j] = 0;
#pragma rcc slice(reassociate)
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i' into a kernel that reduces 'sum'
  for (int i = 0; i < n; i++)
    sum += y[i];
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: reducing 'sum' in another order
  for (int i = 0; i < n; i++)
    sum += y[i];
#pragma rcc slice(on)
  return sum;
}

#pragma rcc slice(reassociate)
double from_here_on(int n, const double *x) {
  double sum = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i' into a kernel that reduces 'sum'
  for (int i = 0; i < n; i++)
    sum += x[i];
  return sum;
}

#pragma rcc slice(off)
void only_when_asked(int n, double *y) {
  for (int i = 0; i < n; i++)
    y[i] = 0;
#pragma rcc slice(on)
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i'
  for (int i = 0; i < 2; i++)
    y[i] = 1;
}
