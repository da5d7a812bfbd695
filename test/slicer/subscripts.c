// Which accesses are proved independent. test/unit/SlicerTest.cpp runs these too.
// RUN: %remarks
#pragma rcc version(1)
#define PARAMETERS rcc_index n, double y[n], const double x[n], int out[n], const int key[n]

void interleaved(PARAMETERS) {
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i' into a kernel [
  for (int i = 0; i < n; i++)
    y[2 * i] = y[2 * i + 1] + y[2 * i + 3];
}

void stencil(PARAMETERS) {
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i' into a kernel; tested at run time: overlap [
  for (int i = 1; i < n - 1; i++)
    y[i] = x[i - 1] + x[i + 1];
}

void other_half(PARAMETERS) {
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i' into a kernel; tested at run time: subscripts [
  for (int i = 0; i < n; i++)
    y[i + n] = y[i] + i;
}

void rows_scan(PARAMETERS) {
  int columns = key[0] + 50;
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i' into a kernel; tested at run time: subscripts [
  for (int i = 0; i < n / columns; i++)
    for (int j = 1; j < columns; j++)
      y[i * columns + j] += y[i * columns + j - 1];
}

void triangle(PARAMETERS) {
  int size = n / 200;
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i'
  for (int i = 0; i < size; i++)
    for (int j = i + 1; j < size; j++)
      y[i + j * size] = x[i] - x[j];
}

void blocks(PARAMETERS) {
  int size = key[0] + 7;
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'b'
  for (int b = 0; b <= n / size; b++)
    for (int j = b * size; j < (b + 1) * size && j < n; j++)
      y[j] += x[j] * b;
}

// The rows are longer than their stride, and the subscript wraps around.
void serial_when_run(PARAMETERS) {
  int stride = key[0] + 5, length = stride + 1;
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loops over 'i' and 'j'
  for (int i = 0; i < n / 2; i++)
    for (int j = 0; j < length; j++)
      y[i * stride + j] = i;
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i'
  for (int i = 0; i < n; i++)
    out[(unsigned char)i] = 2 * i + 1;
}

void matrix(PARAMETERS) {
  int columns = key[0] + 4;
  double (*m)[columns] = (void *)y;
  columns = 2;
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i' into a kernel; tested at run time: overlap [
  for (int i = 0; i < n; i++)
    for (int j = 0; j < columns; j++)
      m[i][(j + key[i]) & 3] += m[i][0] + sizeof m[0];
}

typedef struct {
  double place, speed;
  union {
    double real;
    int halves[2];
  };
} particle;

void fields(PARAMETERS) {
  particle *p = (particle *)y;
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i' into a kernel [
  for (int i = 0; i < n; i++)
    p[i].place += p[i + 1].speed + p[i].halves[1];
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: one iteration's 'p[i].real' may be another's 'p[i + 1].halves[1]'
  for (int i = 0; i < n; i++)
    p[i].real = p[i + 1].halves[1];
}

static rcc_index at(rcc_index row, rcc_index column, rcc_index width) {
  return row * width + column;
}
static void add_to(double *to, const double *from, int count) {
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: it only runs inside a kernel
  for (int k = 0; k < count; k++)
    to[k] += from[k];
}
static int depth(const int *tree, int level) {
  return level == 0 ? 0 : tree[level] + depth(tree + 1, level - 1);
}

void calls(PARAMETERS) {
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i' into a kernel; tested at run time: subscripts, overlap [
  for (int i = 0; i < n / 8; i++) {
    double *row = &y[at(i, 0, 8)];
    add_to(row, x + i, 7);
    row[7] = __builtin_sqrt(rcc_fabs(x[i])) + rcc_is_na_real(x[i]) + depth(key, 3);
  }
}

typedef struct {
  int rows, columns;
  double *data;
} view;
static double *cell(view of, int row, int column) { return &of.data[row + column * of.rows]; }

void views(PARAMETERS) {
  view to = {n / 30, 30, y}, *whole = &to;
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loops over 'j' and 'i'
  for (int j = 0; j < whole->columns; j++)
    for (int i = 0; i < whole->rows; i++)
      *cell(*whole, i, j) = x[i] + j;
}

void handles(PARAMETERS) {
  rcc_doubles v = rcc_new_doubles(n > 1 ? n : 1);
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i'
  for (rcc_index i = 0; i < v->length; i++)
    v->data[i] = 2 * x[i];
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i'
  for (rcc_index i = 0; i < v->length; i++)
    y[i] = v->data[v->length - 1 - i] + v->data[key[i] % v->length];
}

void gather(PARAMETERS) {
  const double *plain = x;
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i' into a kernel; tested at run time: overlap [
  for (int i = 0; i < n; i++)
    y[i] = x[key[i] % n] + 1;
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: 'plain[key[i]]' may overlap 'y[i]', and its extent is not known; pass
  for (int i = 0; i < n; i++)
    y[i] += plain[key[i]];
}

void unsized(int n, double *y, const double *x, const int *key) {
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: 'x[key[i]]' may overlap 'y[i]', {{.*}} as in 'x[n]', or make 'x' restrict
  for (int i = 0; i < n; i++)
    y[i] = x[key[i]];
}

void restricted(int n, double *restrict y, const double *x, const int *key) {
  const double *next = y + 1;
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i'
  for (int i = 0; i < n; i++)
    y[i] = x[key[i]];
  // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'i' into a kernel; tested at run time: overlap [
  for (int i = 0; i < n; i++)
    y[i] = next[i];
}

// Nothing may look at `*missing` ahead of the loop.
void serial_guarded(PARAMETERS) {
  const view *missing = key[0] > 99 ? (const view *)x : 0;
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: 'missing->data[i]' may overlap 'y[i]'
  for (int i = 0; i < n; i++)
    y[i] = missing ? missing->data[i] : i;
}

void serial_dependences(PARAMETERS) {
  int lag = key[1], columns = key[0] + 9;
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: one iteration's 'y[i]' may be another's 'y[i - 1]'
  for (int i = 0; i < n; i++)
    // CHECK: :[[@LINE+1]]:13: note: the cause is here
    y[i] += y[i - 1];
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: one iteration's 'y[i]' may be another's 'y[i - lag]'
  for (int i = 0; i < n; i++)
    y[i] -= y[i - lag];
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: two iterations may write the same 'y[key[i]]'
  for (int i = 0; i < n; i++)
    y[key[i]] = i;
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: two iterations may write the same 'y[2 * i + k]'
  for (int i = 0; i < n; i++)
    // CHECK: :[[@LINE+1]]:{{.*}} not sliced: it does too little work
    for (int k = 0; k < 3; k++)
      y[2 * i + k] += i;
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: one iteration's 'out[i * columns + j]' may be another's 'out[(i - 1) * columns + j]'
  for (int i = 0; i < n / columns; i++)
    // CHECK: :[[@LINE+1]]:{{.*}} sliced the loop over 'j'
    for (int j = 0; j < columns; j++)
      out[i * columns + j] = out[(i - 1) * columns + j] + 1;
  // CHECK: :[[@LINE+1]]:{{.*}} not sliced: it cannot be told what '(key[i] & 1 ? out : out + 1)[i]' points into
  for (int i = 0; i < n; i++)
    (key[i] & 1 ? out : out + 1)[i] = i;
}
