// What a GPU programmer would write for the workloads: one work-item for each result, no test of
// bounds or of NA, and multiply-adds fused wherever the compiler likes. handwritten.cu includes it.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define normal(z) (0.5 * erfc(-M_SQRT1_2 * (z)))

__kernel void blackscholes(__global double *price, __global const double *spot,
                           __global const double *strike, __global const double *years, double rate,
                           __global const double *vol, int n) {
  int i = get_global_id(0);
  if (i >= n)
    return;
  double spread = vol[i] * sqrt(years[i]);
  double d1 = (log(spot[i] / strike[i]) + (rate + vol[i] * vol[i] / 2) * years[i]) / spread;
  price[i] = spot[i] * normal(d1) - strike[i] * exp(-rate * years[i]) * normal(d1 - spread);
}

__kernel void mandelbrot(__global int *times, __global const double *xs, __global const double *ys,
                         int most, int rows) {
  int i = get_global_id(0), j = get_global_id(1), k = 0;
  if (i >= rows)
    return;
  for (double x = 0, y = 0, cx = xs[i], cy = ys[j]; k < most && x * x + y * y <= 4; k++) {
    double next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
  }
  times[i + j * rows] = k;
}

__kernel void heat(__global double *restrict next, __global const double *restrict u, double alpha,
                   int rows, int columns) {
  int i = get_global_id(0), j = get_global_id(1), at = i + j * rows;
  if (i >= rows)
    return;
  double value = u[at];
  if (i > 0 && i < rows - 1 && j > 0 && j < columns - 1)
    value += alpha * (u[at - 1] + u[at + 1] + u[at - rows] + u[at + rows] - 4 * value);
  next[at] = value;
}

__kernel void apply_rows(__global double *out, __global const double *x, int rows, int columns) {
  int i = get_global_id(0);
  if (i >= rows)
    return;
  double mean = 0, squares = 0, most = 0;
  for (int j = 0; j < columns; j++)
    mean += x[i + (long)j * rows];
  mean /= columns;
  for (int j = 0; j < columns; j++) {
    double away = x[i + (long)j * rows] - mean;
    squares += away * away;
    most = fmax(most, fabs(away));
  }
  out[i] = most / sqrt(squares / (columns - 1));
}

__kernel void distances(__global double *d, __global const double *a, __global const double *b,
                        int rows, int others, int columns) {
  int i = get_global_id(0), j = get_global_id(1);
  if (i >= rows)
    return;
  double squares = 0;
  for (int k = 0; k < columns; k++) {
    double away = a[i + k * rows] - b[j + k * others];
    squares += away * away;
  }
  d[i + (long)j * rows] = sqrt(squares);
}

// Each group leaves a sum, and the rest of `sums` is 0.
__kernel void loglik(__global double *sums, __global const double *beta, __global const double *x1,
                     __global const double *x2, __global const int *y, int n) {
  __local double parts[256];
  int item = get_local_id(0);
  double sum = 0;
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
    double eta = beta[0] + beta[1] * x1[i] + beta[2] * x2[i];
    sum += y[i] * eta - log(1 + exp(eta));
  }
  parts[item] = sum;
  for (int span = get_local_size(0) / 2; span > 0; span /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < span)
      parts[item] += parts[item + span];
  }
  sums[get_global_id(0)] = item == 0 ? parts[0] : 0;
}

__kernel void nbody(__global double *acc, __global const double *pos, __global const double *mass,
                    double softening, int n) {
  int i = get_global_id(0);
  if (i >= n)
    return;
  double x = pos[i], y = pos[i + n], z = pos[i + 2 * n], ax = 0, ay = 0, az = 0;
  for (int j = 0; j < n; j++) {
    double dx = pos[j] - x, dy = pos[j + n] - y, dz = pos[j + 2 * n] - z;
    double r2 = dx * dx + dy * dy + dz * dz + softening * softening;
    double w = mass[j] / (r2 * sqrt(r2));
    ax += w * dx;
    ay += w * dy;
    az += w * dz;
  }
  acc[i] = ax;
  acc[i + n] = ay;
  acc[i + 2 * n] = az;
}

__kernel void rollmean(__global double *out, __global const double *x, int width, int n) {
  int i = get_global_id(0);
  if (i >= n)
    return;
  double sum = i + 1 < width ? NAN : 0;
  for (int j = max(i + 1 - width, 0); j <= i; j++)
    sum += x[j];
  out[i] = sum / width;
}
