#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
NumericVector baseline(NumericVector u, double courant, int steps) {
  const int n = u.size();
  NumericVector now = clone(u), before = clone(u), after = clone(u);
  for (int s = 0; s < steps; s++) {
    for (int i = 1; i < n - 1; i++)
      after[i] =
          2 * now[i] - before[i] + courant * courant * (now[i - 1] - 2 * now[i] + now[i + 1]);
    std::swap(before, now);
    std::swap(now, after);
  }
  return now;
}
