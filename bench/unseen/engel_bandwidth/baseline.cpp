#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericVector x, NumericVector y, NumericVector bandwidths, NumericVector grid) {
  const int n = x.size(), nh = bandwidths.size(), ng = grid.size();
  NumericVector cv(nh), fit(ng);
  for (int b = 0; b < nh; b++) {
    const double c = -0.5 / (bandwidths[b] * bandwidths[b]);
    std::vector<double> num(n), den(n);
    double sse = 0;
    for (int i = 0; i < n; i++) {
      double top = num[i], bottom = den[i];
      for (int j = i + 1; j < n; j++) {
        const double d = x[j] - x[i], w = std::exp(c * d * d);
        top += w * y[j];
        bottom += w;
        num[j] += w * y[i];
        den[j] += w;
      }
      const double r = y[i] - top / bottom;
      sse += r * r;
    }
    cv[b] = sse / n;
  }
  const double h = bandwidths[std::min_element(cv.begin(), cv.end()) - cv.begin()];
  const double c = -0.5 / (h * h);
  for (int g = 0; g < ng; g++) {
    double top = 0, bottom = 0;
    for (int j = 0; j < n; j++) {
      const double d = x[j] - grid[g], w = std::exp(c * d * d);
      top += w * y[j];
      bottom += w;
    }
    fit[g] = top / bottom;
  }
  return List::create(_["cv"] = cv, _["bandwidth"] = h, _["fit"] = fit);
}
