// The loops that bench/slice.R times. They are plain C: the slicer finds the kernels.
#pragma rcc version(1)

static int steps_to_escape(double re, double im, int limit) {
  double a = 0, b = 0;
  int step;
  for (step = 0; step < limit && a * a + b * b <= 4; step++) {
    double next = a * a - b * b + re;
    b = 2 * a * b + im;
    a = next;
  }
  return step;
}

/// A nest with uneven iterations: the Mandelbrot set.
void escape_times(int rows, int columns, int times[columns][rows], int limit) {
  for (int j = 0; j < columns; j++)
    for (int i = 0; i < rows; i++)
      times[j][i] = steps_to_escape(3.0 * j / columns - 2, 2.0 * i / rows - 1, limit);
}

/// A serial loop inside the kernel: a Gaussian density estimate at each point.
void density(rcc_index n, double heights[n], const double x[n], double width) {
  for (rcc_index i = 0; i < n; i++) {
    double sum = 0;
    for (rcc_index j = 0; j < n; j++)
      sum += rcc_exp(-(x[i] - x[j]) * (x[i] - x[j]) / (2 * width * width));
    heights[i] = sum / n;
  }
}

/// A reduction: the longest Collatz sequence that starts at or below n.
int longest_collatz(int n) {
  int longest = 0;
  for (int start = 1; start <= n; start++) {
    int length = 1;
    for (long value = start; value != 1; length++)
      value = value % 2 ? 3 * value + 1 : value / 2;
    if (length > longest)
      longest = length;
  }
  return longest;
}
