#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
NumericVector baseline(NumericMatrix x, NumericVector y) {
  const int n = x.nrow();
  NumericVector slope(x.ncol());
  for (int j = 0; j < x.ncol(); j++) {
    double total = 0, products = 0, squares = 0;
    for (int i = 0; i < n; i++)
      total += x(i, j);
    for (int i = 0; i < n; i++) {
      const double centred = x(i, j) - total / n;
      products += centred * y[i];
      squares += centred * centred;
    }
    slope[j] = products / squares;
  }
  return slope;
}
