#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericVector x, NumericVector y, int k, int rounds) {
  const int n = x.size();
  std::vector<double> cx(x.begin(), x.begin() + k), cy(y.begin(), y.begin() + k);
  IntegerVector group(n);
  for (int r = 0; r < rounds; r++) {
    std::vector<double> sx(k), sy(k);
    std::vector<int> size(k);
    for (int i = 0; i < n; i++) {
      int best = 0;
      double least = R_PosInf;
      for (int c = 0; c < k; c++) {
        const double dx = cx[c] - x[i], dy = cy[c] - y[i], d = dx * dx + dy * dy;
        if (d < least) {
          least = d;
          best = c;
        }
      }
      group[i] = best + 1;
      size[best]++;
      sx[best] += x[i];
      sy[best] += y[i];
    }
    for (int c = 0; c < k; c++) {
      cx[c] = sx[c] / size[c];
      cy[c] = sy[c] / size[c];
    }
  }
  return List::create(_["group"] = group, _["x"] = cx, _["y"] = cy);
}
