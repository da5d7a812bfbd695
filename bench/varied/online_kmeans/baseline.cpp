#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericMatrix X, int k, int passes) {
  const int n = X.nrow(), p = X.ncol();
  std::vector<double> C(k * p), seen(k, 1.0), x(p);
  std::vector<int> cluster(n);
  for (int g = 0; g < k; g++)
    for (int j = 0; j < p; j++)
      C[g * p + j] = X(g, j);
  for (int pass = 0; pass < passes; pass++) {
    for (int i = 0; i < n; i++) {
      for (int j = 0; j < p; j++)
        x[j] = X(i, j);
      int nearest = 0;
      double lowest = R_PosInf;
      for (int g = 0; g < k; g++) {
        double d = 0;
        for (int j = 0; j < p; j++)
          d += (x[j] - C[g * p + j]) * (x[j] - C[g * p + j]);
        if (d < lowest)
          lowest = d, nearest = g;
      }
      const double count = ++seen[nearest];
      double *centre = &C[nearest * p];
      for (int j = 0; j < p; j++)
        centre[j] += (x[j] - centre[j]) / count;
      cluster[i] = nearest;
    }
  }
  NumericMatrix centres(k, p);
  IntegerVector size(k);
  double withinss = 0;
  for (int i = 0; i < n; i++)
    size[cluster[i]]++;
  for (int j = 0; j < p; j++) {
    for (int g = 0; g < k; g++)
      centres(g, j) = C[g * p + j];
    for (int i = 0; i < n; i++) {
      const double e = X(i, j) - centres(cluster[i], j);
      withinss += e * e;
    }
  }
  return List::create(_["centres"] = centres, _["size"] = size, _["withinss"] = withinss);
}
