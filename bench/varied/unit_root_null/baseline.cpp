#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(int n, int n_sim, NumericVector probs) {
  std::vector<double> tau(n_sim);
  const int m = n - 1;
  double bias = 0, total = 0;
  for (int s = 0; s < n_sim; s++) {
    double y = norm_rand(), sx = 0, sd = 0, sxx = 0, sxd = 0, sdd = 0;
    for (int t = 0; t < m; t++) {
      const double d = norm_rand();
      sx += y, sd += d, sxx += y * y, sxd += y * d, sdd += d * d;
      y += d;
    }
    sxx -= sx * sx / m, sxd -= sx * sd / m, sdd -= sd * sd / m;
    const double rho = sxd / sxx;
    bias += rho;
    total += tau[s] = rho / std::sqrt((sdd - rho * sxd) / (n - 3) / sxx);
  }
  double squares = 0;
  for (double t : tau)
    squares += (t - total / n_sim) * (t - total / n_sim);
  std::sort(tau.begin(), tau.end());
  NumericVector critical(probs.size());
  for (int k = 0; k < probs.size(); k++) {
    const double h = (n_sim - 1) * probs[k];
    const int lo = (int)h, hi = std::min(lo + 1, n_sim - 1);
    critical[k] = tau[lo] + (h - lo) * (tau[hi] - tau[lo]);
  }
  return List::create(_["bias"] = bias / n_sim, _["critical"] = critical,
                      _["sd"] = std::sqrt(squares / (n_sim - 1)));
}
