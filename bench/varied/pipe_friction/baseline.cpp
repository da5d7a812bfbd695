#include <Rcpp.h>
using namespace Rcpp;

static double colebrook(double re, double rel_rough, double tol = 1e-10) {
  if (re < 2300)
    return 64 / re;
  double fr = 0.02;
  for (int iter = 1;; iter++) {
    const double x = -2 * std::log10(rel_rough / 3.7 + 2.51 / (re * std::sqrt(fr)));
    const double fr_new = 1 / (x * x);
    if (std::fabs(fr_new - fr) < tol || iter >= 50)
      return fr_new;
    fr = fr_new;
  }
}

// [[Rcpp::export]]
NumericVector baseline(NumericVector flow, NumericVector diameter, NumericVector len,
                       NumericVector roughness, double viscosity) {
  const int n = flow.size();
  NumericVector loss(n);
  for (int i = 0; i < n; i++) {
    if (flow[i] == 0)
      continue;
    const double d = diameter[i], v = std::fabs(flow[i]) / (M_PI * (d * d) / 4);
    const double fr = colebrook(v * d / viscosity, roughness[i] / d);
    loss[i] = (flow[i] > 0 ? 1 : -1) * fr * len[i] / d * (v * v) / (2 * 9.81);
  }
  return loss;
}
