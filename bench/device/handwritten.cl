// What an OpenCL programmer would write for three of the workloads: one work-item for each result,
// no test of bounds or of NA, and multiply-adds fused wherever the compiler likes.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

double normal(double z) { return 0.5 * erfc(-M_SQRT1_2 * z); }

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
