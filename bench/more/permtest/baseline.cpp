#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
NumericVector baseline(NumericVector x, int n_treated, int n_perm) {
  const int n = x.size();
  NumericVector gaps(n_perm);
  std::vector<double> pool(n);
  for (int p = 0; p < n_perm; p++) {
    std::copy(x.begin(), x.end(), pool.begin());
    double sums[2] = {0, 0};
    for (int i = 0; i < n; i++) {
      const int pick = static_cast<int>(R_unif_index(n - i)); // the draw sample() makes
      sums[i >= n_treated] += pool[pick];
      pool[pick] = pool[n - i - 1];
    }
    gaps[p] = sums[0] / n_treated - sums[1] / (n - n_treated);
  }
  return gaps;
}
