#include <Rcpp.h>
using namespace Rcpp;

static void mean_var(const std::vector<double> &x, int n, double &m, double &v) {
  m = v = 0;
  for (int i = 0; i < n; i++)
    m += x[i];
  m /= n;
  for (int i = 0; i < n; i++)
    v += (x[i] - m) * (x[i] - m);
  v /= n - 1;
}

// [[Rcpp::export]]
List baseline(NumericVector deltas, double sigma, int per_stage, NumericVector alpha, int n_sim) {
  const int K = deltas.size(), looks = alpha.size();
  NumericVector power(K), expected_n(K), bias(K);
  std::vector<double> x(per_stage * looks), y(per_stage * looks);
  for (int k = 0; k < K; k++) {
    double wins = 0, size = 0, total = 0;
    for (int sim = 0; sim < n_sim; sim++) {
      int n = 0;
      double est = 0;
      for (int look = 0; look < looks; look++) {
        for (int i = 0; i < per_stage; i++)
          x[n + i] = R::rnorm(0, sigma);
        for (int i = 0; i < per_stage; i++)
          y[n + i] = R::rnorm(deltas[k], sigma);
        n += per_stage;
        double mx, vx, my, vy;
        mean_var(x, n, mx, vx);
        mean_var(y, n, my, vy);
        est = my - mx;
        const double tstat = est / std::sqrt((vx + vy) / n);
        if (R::pt(tstat, 2 * n - 2, 0, 0) < alpha[look]) {
          wins++;
          break;
        }
        if (look > 0 && tstat < 0)
          break;
      }
      size += 2 * n;
      total += est;
    }
    power[k] = wins / n_sim;
    expected_n[k] = size / n_sim;
    bias[k] = total / n_sim - deltas[k];
  }
  return List::create(_["power"] = power, _["expected_n"] = expected_n, _["bias"] = bias);
}
