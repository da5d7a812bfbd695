#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericMatrix coords, NumericVector z, double cutoff, int n_bins) {
  const int n = coords.nrow();
  const double width = cutoff / n_bins, slope = std::tan(M_PI / 8);
  const double *x = coords.begin(), *y = x + n, *v = z.begin();
  NumericMatrix gamma(n_bins, 4), pairs(n_bins, 4);
  double *total = gamma.begin(), *count = pairs.begin();
  for (int i = 0; i < n - 1; i++) {
    for (int j = i + 1; j < n; j++) {
      const double dx = x[j] - x[i], dy = y[j] - y[i], h2 = dx * dx + dy * dy;
      if (h2 >= cutoff * cutoff)
        continue;
      const double ax = std::fabs(dx), ay = std::fabs(dy), dz = v[i] - v[j];
      const int direction = ay <= slope * ax ? 0 : ax <= slope * ay ? 2 : dx * dy > 0 ? 1 : 3;
      const int cell = (int)(std::sqrt(h2) / width) + direction * n_bins;
      total[cell] += dz * dz;
      count[cell]++;
    }
  }
  for (int k = 0; k < 4 * n_bins; k++)
    total[k] /= 2 * std::max(count[k], 1.0);
  NumericVector lag(n_bins);
  for (int k = 0; k < n_bins; k++)
    lag[k] = (k + 0.5) * width;
  return List::create(_["lag"] = lag, _["gamma"] = gamma, _["pairs"] = pairs);
}
