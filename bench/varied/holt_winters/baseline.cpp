#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericVector y, int period, NumericMatrix candidates) {
  const int n = y.size(), m = candidates.nrow();
  double first = 0, second = 0;
  for (int s = 0; s < period; s++)
    first += y[s], second += y[period + s];
  first /= period, second /= period;
  NumericVector rmse(m);
  std::vector<double> season(period);
  int best = 0;
  for (int k = 0; k < m; k++) {
    const double alpha = candidates(k, 0), beta = candidates(k, 1), gamma = candidates(k, 2);
    double level = first, trend = (second - first) / period, sse = 0;
    for (int s = 0; s < period; s++)
      season[s] = y[s] / first;
    for (int t = period, s = 0; t < n; t++) {
      const double error = y[t] - (level + trend) * season[s], previous = level;
      sse += error * error;
      level = alpha * y[t] / season[s] + (1 - alpha) * (level + trend);
      trend = beta * (level - previous) + (1 - beta) * trend;
      season[s] = gamma * y[t] / level + (1 - gamma) * season[s];
      if (++s == period)
        s = 0;
    }
    rmse[k] = std::sqrt(sse / (n - period));
    if (rmse[k] < rmse[best])
      best = k;
  }
  return List::create(_["best"] = NumericVector(candidates(best, _)), _["rmse"] = rmse);
}
