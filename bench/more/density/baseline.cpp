#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
NumericVector baseline(NumericVector x, NumericVector grid, double bandwidth) {
  const int n = x.size(), m = grid.size();
  NumericVector out(m);
  for (int g = 0; g < m; g++) {
    double total = 0;
    for (int i = 0; i < n; i++) {
      const double z = (grid[g] - x[i]) / bandwidth;
      total += std::exp(-0.5 * z * z);
    }
    out[g] = total / n / (bandwidth * std::sqrt(2 * M_PI));
  }
  return out;
}
