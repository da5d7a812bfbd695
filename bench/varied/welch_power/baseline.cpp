#include <Rcpp.h>
using namespace Rcpp;

// The mean of the first n values, and the squared standard error of that mean.
static std::pair<double, double> mean_and_error(const std::vector<double> &x, int n) {
  double total = 0, squares = 0;
  for (int i = 0; i < n; i++)
    total += x[i];
  const double centre = total / n;
  for (int i = 0; i < n; i++)
    squares += (x[i] - centre) * (x[i] - centre);
  return {centre, squares / (n - 1) / n};
}

// [[Rcpp::export]]
NumericMatrix baseline(NumericVector sizes, double effect, double dropout, int n_sim,
                       double alpha) {
  NumericMatrix out(2, sizes.size());
  std::vector<double> p(n_sim);
  for (int k = 0; k < sizes.size(); k++) {
    const int n = sizes[k];
    std::vector<double> control(n), treated(n);
    double rejected = 0;
    for (int s = 0; s < n_sim; s++) {
      for (int i = 0; i < n; i++)
        control[i] = std::exp(0.5 * norm_rand());
      for (int i = 0; i < n; i++)
        treated[i] = std::exp(effect + 0.6 * norm_rand());
      int m = 0;
      for (int i = 0; i < n; i++)
        if (unif_rand() > dropout)
          treated[m++] = treated[i];
      const auto a = mean_and_error(control, n), b = mean_and_error(treated, m);
      const double v1 = a.second, v2 = b.second, v = v1 + v2;
      const double df = v * v / (v1 * v1 / (n - 1) + v2 * v2 / (m - 1));
      p[s] = 2 * R::pt(-std::fabs(b.first - a.first) / std::sqrt(v), df, 1, 0);
      rejected += p[s] < alpha;
    }
    std::sort(p.begin(), p.end());
    out(0, k) = rejected / n_sim;
    out(1, k) = (p[(n_sim - 1) / 2] + p[n_sim / 2]) / 2;
  }
  rownames(out) = CharacterVector::create("power", "median_p");
  return out;
}
