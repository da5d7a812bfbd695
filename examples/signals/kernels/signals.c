#pragma rcc version(1)
#pragma rcc license("MIT licence: see the file LICENSE.")

/// The factor of amplify()
double gain = 2;

/// Amplify a signal
/// @param sample The signal.
double RCC_KERNEL amplify(double sample) { return gain * sample; }

/// Smooth a signal
///
/// Each result is the mean of three neighbouring samples.
/// @param smooth Room for the means.
/// @param signal The signal.
void moving_mean(rcc_index n, double smooth[n], const double signal[n + 2]) {
  for (rcc_index i = 0; i < n; i++)
    smooth[i] = (signal[i] + signal[i + 1] + signal[i + 2]) / 3;
}

static void add_square(double *sum, double sample) { *sum += sample * sample; }
static void add(double *sum, const double *later) { *sum += *later; }

/// The energy of a signal
/// @return The sum of its squares.
#pragma rcc reduce(energy) accumulator(add_square) combiner(add)

/// A sample and its place
typedef struct {
  rcc_index position;
  double height;
} extreme;

static void keep_higher(extreme *best, const extreme *later) {
  if (later->height > best->height)
    *best = *later;
}
static void consider(extreme *best, double sample, rcc_index x) {
  keep_higher(best, &(extreme){x + 1, sample < 0 ? -sample : sample});
}

/// Find the loudest sample
/// @return Its position, counted from 1, and its magnitude.
#pragma rcc reduce(peak) accumulator(consider) combiner(keep_higher)
