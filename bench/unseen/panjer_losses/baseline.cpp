#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(double size, double prob, double meanlog, double sdlog, double step, int n,
              double level) {
  std::vector<double> fx(n + 1), jfx(n + 1);
  double below = 0;
  for (int j = 0; j <= n; j++) {
    const double p = R::plnorm((j + 0.5) * step, meanlog, sdlog, 1, 0);
    fx[j] = p - below;
    jfx[j] = j * fx[j];
    below = p;
  }
  const double a = 1 - prob, b = (size - 1) * a, denom = 1 - a * fx[0];
  NumericVector pmf(n + 1);
  double *g = pmf.begin();
  g[0] = std::pow(prob / denom, size);
  for (int k = 1; k <= n; k++) {
    double s0 = 0, s1 = 0;
    for (int j = 1; j <= k; j++) {
      s0 += fx[j] * g[k - j];
      s1 += jfx[j] * g[k - j];
    }
    g[k] = (a * s0 + b * s1 / k) / denom;
  }
  int at = 0;
  for (double cdf = g[0]; cdf < level && at < n;)
    cdf += g[++at];
  double mean = 0, stop_loss = 0;
  for (int k = 0; k <= n; k++)
    mean += k * step * g[k];
  for (int k = at + 1; k <= n; k++)
    stop_loss += (k - at) * step * g[k];
  return List::create(_["pmf"] = pmf, _["mean"] = mean, _["VaR"] = at * step,
                      _["stop_loss"] = stop_loss);
}
