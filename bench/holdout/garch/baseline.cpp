#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
NumericVector baseline(NumericVector returns, NumericMatrix parameters) {
  NumericVector out(parameters.nrow());
  const double start = var(returns);
  for (int i = 0; i < parameters.nrow(); i++) {
    const double base = parameters(i, 0), shock = parameters(i, 1), memory = parameters(i, 2);
    double variance = start, total = 0;
    for (double r : returns) {
      total += std::log(variance) + r * r / variance;
      variance = base + shock * r * r + memory * variance;
    }
    out[i] = total / 2;
  }
  return out;
}
