#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericVector returns, double mu, double phi, double sigma, int N) {
  const int n = returns.size();
  std::vector<double> h(N), w(N, 1.0 / N), picked(N);
  const double spread = sigma / std::sqrt(1 - phi * phi);
  for (double &v : h)
    v = mu + spread * norm_rand();
  NumericVector vol(n), ess(n);
  double loglik = 0;
  for (int t = 0; t < n; t++) {
    double total = 0, weighted = 0, squares = 0;
    for (int i = 0; i < N; i++)
      h[i] = mu + phi * (h[i] - mu) + sigma * norm_rand();
    for (int i = 0; i < N; i++) {
      const double s = std::exp(h[i] / 2), z = returns[t] / s;
      w[i] *= M_1_SQRT_2PI * std::exp(-0.5 * z * z) / s;
      total += w[i];
      weighted += w[i] * s;
      squares += w[i] * w[i];
    }
    loglik += std::log(total);
    for (double &v : w)
      v /= total;
    vol[t] = weighted / total;
    ess[t] = total * total / squares;
    if (ess[t] < N / 2.0) {
      const double u = unif_rand();
      double cumulative = w[0];
      for (int i = 0, j = 0; i < N; i++) {
        const double point = (u + i) / N;
        while (j < N - 1 && cumulative <= point)
          cumulative += w[++j];
        picked[i] = h[j];
      }
      h.swap(picked);
      std::fill(w.begin(), w.end(), 1.0 / N);
    }
  }
  return List::create(_["loglik"] = loglik, _["vol"] = vol, _["ess"] = ess);
}
